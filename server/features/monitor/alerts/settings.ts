import { alertSettings } from '../../../contract/alerts.js'

export const ALERT_SETTINGS = { name: 'alerts', schema: alertSettings }
