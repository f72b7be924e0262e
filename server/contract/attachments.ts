// Stored text holds a reference, such as `[image:ID]`, where the bytes of a file were.

export const LARGEST_ATTACHMENT_MIB = 10

export type AttachmentKind = 'image' | 'audio' | 'file'
/** These stand in a reference in place of an id. */
export type WhyMissing = 'too-large' | 'not-kept' | 'unsupported'

/** Letters alone, so that masking never takes a part of an id for a number. */
export const ATTACHMENT_ID = /^[a-p]{24}$/

/** Captures the kind, then the id or why there is none. */
export const REFERENCE = /\[(image|audio|file):([a-p]{24}|too-large|not-kept|unsupported)\]/

export function referencesIn(text: string): string[] {
  return text.match(new RegExp(REFERENCE, 'g')) ?? []
}
