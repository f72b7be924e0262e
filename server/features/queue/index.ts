export {
  closeConversation,
  finishAssignments,
  lockForLabels,
  lockItem,
  moveItems,
  takeBackItem,
  type ItemMove,
} from './close-item.js'
export { holdServable, reserveItem } from './holds.js'
export { leaseKeeper, releaseItems, workerOf, type Worker } from './leases.js'
export { rankTraces } from './rank-traces.js'
export { queueRoutes } from './routes.js'
export { savedQueueRoutes } from './saved-queue-routes.js'
export { forgetOldGroups } from './groups.js'
export { requeueJob, requeueProject, rescoreJob } from './requeue.js'
export { handleRefits } from './learning/refit.js'
export { forgetFeatures } from './stored-features.js'
export { rankingRoutes } from './learning/routes.js'
export { latestPeriods } from './random-lane.js'
export { areAlike, fingerprintOf } from './fingerprint.js'
