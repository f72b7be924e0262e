import { html, type ReactiveControllerHost, type TemplateResult } from 'lit'
import '../../ui/dialog.js'
import { commonStrings } from '../../ui/strings.js'
import './copyable.js'
import { settingsStrings as strings } from './settings-strings.js'
import { createSubmission } from './submission.js'

interface Question {
  heading: string
  content: () => TemplateResult
  action: string
  danger?: boolean
  /** Missing when there is nothing to decide. */
  send?: (fields: FormData) => Promise<unknown>
}

/** An element's one dialog. It stays open, with the reason, when the server refuses. */
export function createPrompt(host: ReactiveControllerHost) {
  let question: Question | undefined

  const form = createSubmission(host, async (fields) => {
    const answered = question
    await answered?.send?.(fields)
    if (question === answered) ask(undefined)
  })

  function ask(next: Question | undefined) {
    question = next
    form.clear()
  }

  function confirm(heading: string, text: string, action: string, send: () => Promise<unknown>) {
    ask({ heading, action, send, danger: true, content: () => html`<p>${text}</p>` })
  }

  /** For a key or a link that the server will not give again. */
  function reveal(heading: string, secret: string, usage?: TemplateResult) {
    const content = () =>
      html`<p class="muted">${strings.shownOnce}</p>
        <tb-copyable autofocus .text=${secret}></tb-copyable>
        ${usage}`
    ask({ heading, content, action: strings.done })
  }

  const close = () => ask(undefined)

  function questionForm({ content, action, danger, send }: Question) {
    return html`<form class="stack" @submit=${form.submit}>
      ${content()} ${form.notice()}
      <div class="row">
        <span class="spacer"></span>
        <button type="button" ?hidden=${!send} @click=${close}>${commonStrings.cancel}</button>
        ${form.button(action, danger ? 'danger' : 'primary')}
      </div>
    </form>`
  }

  // The dialog is closed rather than removed, so that the focus returns to where it was.
  function render() {
    return html`<tb-dialog
      heading=${question?.heading ?? ''}
      .open=${Boolean(question)}
      @close=${close}
    >
      ${question && questionForm(question)}
    </tb-dialog>`
  }

  return { ask, confirm, reveal, render }
}
