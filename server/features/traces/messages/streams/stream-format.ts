/** What the events of one stream add up to. */
export interface Joined {
  text: string
  reasoning: string
  /** Each in its provider's shape. */
  calls: unknown[]
  /** Whether the stream said that it was. */
  isFinished: boolean
  isAborted?: boolean
  error?: unknown
}

export interface StreamFormat {
  /** Whether this event belongs to no other format. */
  knows: (event: unknown) => boolean
  read: (events: unknown[]) => Joined
}

export const FINISHED_IN_ERROR = 'its finish reason is "error".'

/** An agent may speak before its tools run and after. Its user reads all of it. */
export function joinSteps(texts: string[]): string {
  return texts.filter((text) => text.trim() !== '').join('\n\n')
}

export function pieceOf(value: unknown): string {
  return typeof value === 'string' ? value : ''
}
