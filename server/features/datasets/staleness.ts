import type { Case } from '../../generated/prisma/client.js'

/** Whether the case still says what its trace's settled label says. */
export function isCurrent(
  held: Pick<Case, 'labelId' | 'labelRevision'>,
  label: Pick<Case, 'labelId' | 'labelRevision'>,
): boolean {
  return held.labelId === label.labelId && held.labelRevision === label.labelRevision
}
