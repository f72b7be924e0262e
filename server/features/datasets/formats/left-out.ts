const REASONS = {
  onHold: 'on hold',
  split: 'in another split',
  since: 'unchanged since that version',
  noExpectedAnswer: 'with no expected answer',
  attachments: 'with images, audio or files',
  waiting: 'waiting for a second opinion',
  disputed: 'in dispute',
}

/** A sentence to put after another, or nothing if nothing was left out. */
export function describeLeftOut(counts: Partial<Record<keyof typeof REASONS, number>>): string {
  const parts = Object.entries(REASONS).flatMap(([reason, words]) => {
    const count = counts[reason as keyof typeof REASONS]
    return count ? `${count} ${words}` : []
  })
  return parts.length > 0 ? ` Left out: ${parts.join(', ')}.` : ''
}
