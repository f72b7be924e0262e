import type { Reply } from '../../../../contract/cases.js'
import { TargetError } from '../call-target.js'

export interface StreamFormat {
  /** Whether this event belongs to no other format. */
  knows: (event: unknown) => boolean
  /** `isFinished` is whether the stream said that it was. */
  read: (events: unknown[]) => Reply & { isFinished: boolean }
}

export const brokeOff = () => new TargetError('The stream broke off before its end.', {})

export function reportedError(said: unknown): TargetError {
  const text = typeof said === 'string' ? said : JSON.stringify(said)
  return new TargetError(`The stream reported an error: ${text}`, {})
}

/** An agent may speak before its tools run and after. Its user reads all of it. */
export function joinSteps(texts: string[]): string {
  return texts.filter((text) => text.trim() !== '').join('\n\n')
}
