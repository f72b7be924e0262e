import { html, type TemplateResult } from 'lit'
import { live } from 'lit/directives/live.js'
import type { Category } from '../../../server/contract/taxonomy.js'
import { withQuery } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { emptyState } from '../../ui/states.js'
import type { Note } from './filing.js'
import { strings } from './strings.js'

export const NOTES_DRAG_TYPE = 'application/x-tellback-notes'

/** A click with Shift would select the text between two notes instead of the notes. */
function keepTextUnselected(event: MouseEvent): void {
  if (event.shiftKey) event.preventDefault()
}

export function categoryUrl(id: string): string {
  return withQuery('/taxonomy', { category: id })
}

/** Opens in another tab, so that a selection or a half-read group is kept. */
export function traceLink({ traceId, question, annotator }: Note): TemplateResult {
  return html`<a
    class="small truncate"
    target="_blank"
    href=${withQuery('/review', { trace: traceId })}
    title="${question ?? traceId} · ${annotator}"
    >${question ?? traceId}</a
  >`
}

interface NoteRow {
  note: Note
  selected: boolean
  alsoIn?: Category[]
  toggle: (event: MouseEvent) => unknown
  drag?: (event: DragEvent) => unknown
}

export function noteRow({ note, selected, alsoIn = [], toggle, drag }: NoteRow): TemplateResult {
  return html`<li
    class="note"
    draggable=${drag !== undefined && hasRole('lead')}
    @dragstart=${drag}
  >
    <label @mousedown=${keepTextUnselected}>
      <input
        ?hidden=${!hasRole('lead')}
        type="checkbox"
        .checked=${live(selected)}
        @click=${toggle}
      />
      <span class=${note.note ? 'text' : 'text muted'}>${note.note || strings.noNote}</span>
    </label>
    ${alsoIn.map(({ name }) => html`<span class="chip"><span class="truncate">${name}</span></span>`)}
    ${traceLink(note)}
  </li>`
}

export function keyHints(): TemplateResult {
  const hints = Object.entries(strings.keys).map(
    ([key, text]) => html`<span><kbd>${key}</kbd> ${text}</span>`,
  )
  return html`<span class="hints row wrap spacer muted small">${hints}</span>`
}

export function noNotes(inCategory: boolean, search: string): TemplateResult {
  if (search) return emptyState({ icon: icons.search, title: strings.noMatch(search) })
  if (inCategory) {
    return emptyState({
      icon: icons.tag,
      title: strings.nothingFiled,
      text: strings.nothingFiledText,
    })
  }
  return emptyState({
    icon: icons.check,
    title: strings.nothingUnfiled,
    text: strings.nothingUnfiledText,
    action: html`<a class="button" href="/review">${strings.goReview}</a>`,
  })
}
