export { TargetError, type CallTarget } from './call-target.js'
export { callerOf } from './remote-caller.js'
export { runCases } from './run-cases.js'
