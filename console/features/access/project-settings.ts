import { html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { Project } from '../../../server/contract/access.js'
import { EditedForm } from '../../ui/edited-form.js'
import { commonStrings } from '../../ui/strings.js'
import { toast } from '../../ui/toast.js'
import './copyable.js'
import { projectNameField } from './fields.js'
import { announceChange, section, sectionStyles } from './section.js'
import { settingsStrings as strings } from './settings-strings.js'
import { strings as accessStrings } from './strings.js'
import { createSubmission, textOf } from './submission.js'

const PROJECT = '/api/v1/project'

function embedSnippet(publicKey: string): string {
  // An operator may have chosen the key's text.
  const key = publicKey.replaceAll('&', '&amp;').replaceAll('"', '&quot;')
  return [
    `<script type="module" src="${location.origin}/widget.js"></script>`,
    '<tellback-feedback',
    `  public-key="${key}"`,
    '  trace-id="TRACE_ID" conversation-id="CONVERSATION_ID"',
    '  composer="#chat-input" handoff="#talk-to-a-person"',
    '></tellback-feedback>',
  ].join('\n')
}

function originsWarning(origins: string[]) {
  if (origins.length > 0 && !origins.includes('*')) return nothing
  const text = origins.length === 0 ? strings.noOrigins : strings.everyOrigin
  return html`<p class="notice warning">${text}</p>`
}

@customElement('tb-project-settings')
export class ProjectSettings extends LitElement {
  static override styles = sectionStyles

  @property({ attribute: false }) project!: Project
  @property({ attribute: false }) publicKey?: string
  private name = new EditedForm<Project>(this, PROJECT, { name: accessStrings.projectName })
  private origins = new EditedForm<Project>(this, PROJECT, { origins: strings.origins })

  private rename = createSubmission(this, async (fields) => {
    await this.name.save({ name: textOf(fields, 'projectName') })
    // The navigation shows the name too.
    location.reload()
  })

  private allow = createSubmission(this, async (fields) => {
    const origins = textOf(fields, 'origins').split(/[\s,;，；]+/)
    await this.origins.save({ origins: origins.filter(Boolean) })
    toast(strings.saved)
    announceChange(this)
  })

  private nameForm() {
    return html`<form class="row" @submit=${this.rename.submit} @input=${this.name.onInput}>
        ${projectNameField(this.name.show(this.project).name)}
        ${this.rename.button(commonStrings.save, '')}
      </form>
      ${this.rename.notice()}`
  }

  private originsForm() {
    const { origins } = this.origins.show(this.project)
    return html`<form class="stack" @submit=${this.allow.submit} @input=${this.origins.onInput}>
      ${originsWarning(origins)}
      <textarea
        name="origins"
        class="mono"
        rows="3"
        spellcheck="false"
        placeholder="https://app.example.com"
        aria-label=${strings.origins}
        .defaultValue=${origins.join('\n')}
      ></textarea>
      ${this.allow.notice()}
      <div class="row">
        <p class="hint spacer">${strings.originsHint}</p>
        ${this.allow.button(commonStrings.save, '')}
      </div>
    </form>`
  }

  override render() {
    const snippet = this.publicKey
      ? html`<tb-copyable .text=${embedSnippet(this.publicKey)}></tb-copyable>`
      : html`<p class="none">${strings.noPublicKey}</p>`
    return [
      section(strings.project, strings.projectText, this.nameForm()),
      section(strings.origins, strings.originsText, this.originsForm()),
      section(strings.embed, strings.embedText, snippet),
    ]
  }
}
