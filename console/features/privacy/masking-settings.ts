import { css, html, LitElement } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import type { MaskingSettings, MaskKind, MaskPattern } from '../../../server/contract/masking.js'
import { api } from '../../platform/api.js'
import { patchEdit, type FieldNames } from '../../ui/edits.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toast } from '../../ui/toast.js'
import { section, sectionStyles } from '../access/section.js'
import { createSubmission } from '../access/submission.js'
import './masking-preview.js'
import { strings } from './masking-strings.js'

const SETTINGS = '/api/v1/settings/masking'
const KINDS: MaskKind[] = ['email', 'phone', 'card', 'resident-id', 'key']

const NAMES: FieldNames = {
  disabledKinds: [
    strings.builtIn,
    (off: MaskKind[]) =>
      KINDS.filter((kind) => !off.includes(kind)).map((kind) => strings.kinds[kind]),
  ],
  patterns: [
    strings.patterns,
    (rows: MaskPattern[]) => rows.map(({ name, pattern }) => `${name}: ${pattern}`),
  ],
  allowedValues: strings.allowed,
  tenantsWithoutText: strings.tenants,
  keepAttachments: strings.keepAttachments,
}

type ListName = 'allowedValues' | 'tenantsWithoutText'

function valueOf({ target }: Event): string {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement
    ? target.value
    : ''
}

/** The form holds blank lines and rows while someone types. */
function withoutBlanks(draft: MaskingSettings): MaskingSettings {
  return {
    ...draft,
    patterns: draft.patterns.filter(({ name, pattern }) => name || pattern),
    allowedValues: draft.allowedValues.filter((line) => line.trim()),
    tenantsWithoutText: draft.tenantsWithoutText.filter((line) => line.trim()),
  }
}

@customElement('tb-masking-settings')
export class MaskingSettingsForm extends LitElement {
  static override styles = [
    sectionStyles,
    css`
      .kinds {
        gap: 6px 20px;
      }
      .pattern {
        display: grid;
        grid-template-columns: minmax(0, 1fr) minmax(0, 2fr) auto;
        gap: 8px;
        margin-bottom: 8px;
      }
    `,
  ]

  @state() private draft?: MaskingSettings
  @state() private failure?: unknown
  private start?: MaskingSettings
  private submission = createSubmission(this, async () => {
    const { start, draft } = this
    if (!start || !draft) return
    const change = withoutBlanks(draft)
    const saved = await patchEdit(SETTINGS, { start, change, names: NAMES })
    const typedMeanwhile = this.draft !== draft
    this.start = typedMeanwhile ? change : saved
    if (!typedMeanwhile) this.draft = saved
    toast(strings.saved)
  })

  override connectedCallback() {
    super.connectedCallback()
    void this.load()
  }

  private async load() {
    try {
      this.start = await api.get<MaskingSettings>(SETTINGS)
      this.draft = this.start
    } catch (error) {
      this.failure = error
    }
  }

  private edit(change: Partial<MaskingSettings>) {
    this.draft &&= { ...this.draft, ...change }
    this.submission.clear()
  }

  private kindBox(kind: MaskKind, disabled: MaskKind[]) {
    const isOn = !disabled.includes(kind)
    const disabledKinds = isOn ? [...disabled, kind] : disabled.filter((other) => other !== kind)
    return html`<label class="row">
      <input type="checkbox" .checked=${live(isOn)} @change=${() => this.edit({ disabledKinds })} />
      ${strings.kinds[kind]}
    </label>`
  }

  private patternRow(row: MaskPattern, patterns: MaskPattern[]) {
    const input = (field: keyof MaskPattern, label: string) => {
      const type = (event: Event) => {
        const edited = { ...row, [field]: valueOf(event) }
        this.edit({ patterns: patterns.map((other) => (other === row ? edited : other)) })
      }
      return html`<input
        class="mono"
        spellcheck="false"
        aria-label=${label}
        placeholder=${label}
        .value=${live(row[field])}
        @input=${type}
      />`
    }
    const remove = () => this.edit({ patterns: patterns.filter((other) => other !== row) })
    return html`<div class="pattern">
      ${input('name', strings.patternName)} ${input('pattern', strings.pattern)}
      <button type="button" class="ghost" @click=${remove}>${strings.remove}</button>
    </div>`
  }

  private list(draft: MaskingSettings, name: ListName, label: string, hint: string) {
    const type = (event: Event) => this.edit({ [name]: valueOf(event).split('\n') })
    return html`<label class="field"
      >${label}
      <textarea rows="2" .value=${live(draft[name].join('\n'))} @input=${type}></textarea>
      <span class="hint">${hint}</span>
    </label>`
  }

  private form(draft: MaskingSettings) {
    const { disabledKinds, patterns } = draft
    const addPattern = () => this.edit({ patterns: [...patterns, { name: '', pattern: '' }] })
    return html`<form class="stack" @submit=${this.submission.submit}>
      <fieldset>
        <legend>${strings.builtIn}</legend>
        <div class="row wrap kinds">${KINDS.map((kind) => this.kindBox(kind, disabledKinds))}</div>
      </fieldset>
      <fieldset>
        <legend>${strings.patterns}</legend>
        ${patterns.map((row) => this.patternRow(row, patterns))}
        <div>
          <button type="button" data-repeatable @click=${addPattern}>${strings.addPattern}</button>
        </div>
      </fieldset>
      ${this.list(draft, 'allowedValues', strings.allowed, strings.allowedHint)}
      ${this.list(draft, 'tenantsWithoutText', strings.tenants, strings.tenantsHint)}
      <div>
        <label class="row">
          <input
            type="checkbox"
            .checked=${live(draft.keepAttachments)}
            @change=${() => this.edit({ keepAttachments: !draft.keepAttachments })}
          />
          ${strings.keepAttachments}
        </label>
        <p class="hint">${strings.keepAttachmentsHint}</p>
      </div>
      <tb-masking-preview .settings=${withoutBlanks(draft)}></tb-masking-preview>
      ${this.submission.notice()}
      <div>${this.submission.button(strings.save)}</div>
    </form>`
  }

  private content() {
    if (this.draft) return this.form(this.draft)
    return this.failure ? errorState(this.failure, () => this.load()) : loadingState()
  }

  override render() {
    return section(strings.title, strings.text, this.content())
  }
}
