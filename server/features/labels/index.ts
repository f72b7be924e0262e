export {
  holdTaxonomy,
  readTaxonomy,
  requireCategories,
  survivorsOf,
  type Taxonomy,
} from './categories.js'
export {
  countUses,
  fileLabels,
  markSorted,
  markUnsorted,
  moveFilings,
  rejudgeCategories,
} from './file-labels.js'
export { filedUnder, readSettled, type SettledJudgment } from './judgment/list-judgments.js'
export { announceLabels, rejudge, rejudgeMissing } from './judgment/rejudge.js'
export { labelRoutes } from './routes.js'
export { failureRateRoutes } from './failure-rate/routes.js'
export { agreementRoutes } from './agreement/routes.js'
export { saveLabel } from './save-label.js'
