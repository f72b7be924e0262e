import { isSameRequest, type Detector } from '../turn.js'
import { reported } from './reported.js'

const clicked = reported('regenerate')

export const regenerate: Detector = (turn, circumstances) => {
  const { trace, next } = turn
  const click = clicked(turn, circumstances)
  const isRepeated = trace && next && isSameRequest(trace, next)
  if (!isRepeated && !trace?.details.regenerated) return click
  const verified = Boolean((isRepeated ? next : trace)?.verified || click?.verified)
  return { verified, evidence: click?.evidence ?? { code: 'same_request' } }
}
