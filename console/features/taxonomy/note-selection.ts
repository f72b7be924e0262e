import type { Note } from './filing.js'

/** The selection after a click on one note. With Shift it reaches back to the `anchor` note. */
export function toggleNotes(
  selection: ReadonlySet<number>,
  notes: Note[],
  clicked: number,
  anchor: number | undefined,
): Set<number> {
  const ids = notes.map(({ id }) => id)
  const to = ids.indexOf(clicked)
  const from = anchor !== undefined && ids.includes(anchor) ? ids.indexOf(anchor) : to
  const next = new Set(selection)
  for (const id of ids.slice(Math.min(from, to), Math.max(from, to) + 1)) {
    if (selection.has(clicked)) next.delete(id)
    else next.add(id)
  }
  return next
}

/** Up and Down move between the notes' checkboxes, so that a long list is one run of keys. */
export function stepThroughNotes(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
  if (!(event.target instanceof Element)) return
  const row = event.target.closest('li')
  const next = event.key === 'ArrowDown' ? row?.nextElementSibling : row?.previousElementSibling
  next?.querySelector('input')?.focus()
  event.preventDefault()
}
