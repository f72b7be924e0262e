import { html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { Rule, RulePreview } from '../../../server/contract/rules.js'
import { api, withQuery } from '../../platform/api.js'
import { select } from '../../ui/select.js'
import { commonStrings } from '../../ui/strings.js'
import { createSubmission, textOf } from '../access/submission.js'
import { caseStrings } from '../datasets/case-strings.js'
import { ruleStrings as strings } from './rule-strings.js'
import { judgeStyles } from './styles.js'

type CheckType = Rule['check']['type']
const TYPES: CheckType[] = ['not_contains', 'contains', 'pattern', 'json_schema', 'tool_called']

function previewView({ read, checked, broken, examples }: RulePreview) {
  if (read === 0) return html`<p class="notice">${strings.noTraces}</p>`
  if (checked === 0) return html`<p class="notice warning">${strings.appliesToNone(read)}</p>`
  return html`<p class="notice">${strings.tried(broken, checked)}</p>
    <ul>
      ${examples.map(
        ({ traceId, answer }) =>
          html`<li>
            <a
              class="clamped"
              dir="auto"
              target="_blank"
              href=${withQuery('/traces', { trace: traceId })}
              >${answer || strings.emptyAnswer}</a
            >
          </li>`,
      )}
    </ul>`
}

@customElement('tb-rule-form')
export class RuleForm extends LitElement {
  static override styles = judgeStyles

  /** Missing for a new rule. */
  @property({ attribute: false }) rule?: Rule
  @property({ attribute: false }) save!: (rule: Rule) => Promise<unknown>
  @state() private chosenType?: CheckType
  @state() private preview?: RulePreview
  private trying = false

  private form = createSubmission(this, async (fields) => {
    const rule = this.ruleIn(fields)
    if (this.trying) this.preview = await api.post<RulePreview>('/api/v1/rules/preview', rule)
    else await this.save(rule)
  })

  private get type(): CheckType {
    return this.chosenType ?? this.rule?.check.type ?? 'not_contains'
  }

  private ruleIn(fields: FormData): Rule {
    const typed = (name: string) => textOf(fields, name).trim()
    const segment = { name: typed('segment'), value: typed('segmentValue') }
    if (Boolean(segment.name) !== Boolean(segment.value)) throw new Error(strings.halfSegment)
    return {
      name: typed('name'),
      check: { type: this.type, value: typed('value') },
      segment: segment.name ? segment : undefined,
    }
  }

  private submit(event: SubmitEvent) {
    this.trying = event.submitter?.id === 'try'
    return this.form.submit(event)
  }

  override render() {
    const { name = '', check, segment } = this.rule ?? {}
    const isCode = this.type === 'pattern' || this.type === 'json_schema'
    return html`<form
      class="stack"
      @submit=${(event: SubmitEvent) => this.submit(event)}
      @input=${() => (this.preview = undefined)}
    >
      <div class="fields">
        <label class="field"
          >${strings.name}
          <input
            name="name"
            required
            maxlength="48"
            autocomplete="off"
            placeholder=${strings.namePlaceholder}
            value=${name}
          />
        </label>
        <label class="field"
          >${strings.type}
          ${select({
            label: strings.type,
            options: TYPES.map((type) => [type, strings.types[type]]),
            value: this.type,
            onChange: (value) => (this.chosenType = TYPES.find((type) => type === value)),
          })}
        </label>
      </div>
      <label class="field"
        >${caseStrings.checkHints[this.type]}
        <textarea
          name="value"
          required
          maxlength="5000"
          class=${isCode ? 'mono' : ''}
          rows=${this.type === 'json_schema' ? 6 : 1}
          .value=${check?.value ?? ''}
        ></textarea>
        <span class="hint">${strings.masked}</span>
      </label>
      <div class="fields">
        <label class="field"
          >${strings.segment}
          <input name="segment" maxlength="64" placeholder="channel" value=${segment?.name ?? ''} />
        </label>
        <label class="field"
          >${strings.segmentValue}
          <input
            name="segmentValue"
            maxlength="256"
            placeholder="web"
            value=${segment?.value ?? ''}
          />
        </label>
      </div>
      <div role="status" ?hidden=${!this.preview}>
        ${this.preview ? previewView(this.preview) : nothing}
      </div>
      ${this.form.notice()}
      <p class="hint">${strings.past}</p>
      <div class="row">
        <button id="try">${strings.tryIt}</button>
        <span class="spacer"></span>
        ${this.form.button(commonStrings.save)}
      </div>
    </form>`
  }
}
