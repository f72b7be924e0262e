import { onChanged } from '../../../platform/realtime.js'

export const INCIDENTS = '/api/v1/monitor/incidents'
export const ALERT_SETTINGS = '/api/v1/settings/alerts'

export const onIncidentsChanged = (listener: () => void) => onChanged('incidents', listener)
