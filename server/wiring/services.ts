import { createAccess } from '../features/access/index.js'
import { eventStore, eventWriter, widgetNotes } from '../features/events/index.js'
import { screenProvider } from '../features/privacy/index.js'
import { scheduleCanaries } from '../features/runs/index.js'
import { traceStore } from '../features/traces/index.js'
import { backupEndpoint } from '../platform/backup/routes.js'
import type { Context } from '../platform/context.js'

export type Services = ReturnType<typeof createServices>

/** The parts that hold state, so that routes and background work must share one of each. */
export function createServices(context: Context) {
  const screenFor = screenProvider(context)
  return {
    screenFor,
    access: createAccess(context),
    storeTraces: traceStore(context, screenFor),
    storeEvents: eventStore(context, screenFor),
    writeEvents: eventWriter(context),
    notes: widgetNotes(context),
    backup: backupEndpoint(context),
    canaries: scheduleCanaries(context, screenFor),
  }
}
