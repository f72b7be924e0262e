import { retentionSettings } from '../../../contract/privacy.js'

export const RETENTION_SETTINGS = { name: 'retention', schema: retentionSettings }

/** How many traces one transaction takes on. */
export const TRACES_AT_ONCE = 100
