import type { CaseContent } from '../../../contract/cases.js'

/** What the app should have said, or null if nobody wrote it down. Never a failed answer. */
export function expectedAnswer({ verdict, answer, correction }: CaseContent): string | null {
  const corrected = correction?.trim() && correction.trim() !== answer?.trim()
  if (corrected) return correction
  return verdict === 'pass' ? answer : null
}
