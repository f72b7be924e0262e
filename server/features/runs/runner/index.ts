export type { GradeRubric, Reply } from '../checks/index.js'
export { TargetError, type CallTarget } from './call-target.js'
export { callerOf } from './remote-caller.js'
export { runCases, type RunOptions } from './run-cases.js'
