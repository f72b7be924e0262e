export { decide, DEFAULT_MARGIN } from './gate/decide.js'
