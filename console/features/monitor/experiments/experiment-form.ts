import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import type {
  Design,
  Experiment,
  ExperimentChange,
} from '../../../../server/contract/experiments.js'
import { api, ApiError } from '../../../platform/api.js'
import { icons } from '../../../ui/icons.js'
import { select } from '../../../ui/select.js'
import { sharedStyles } from '../../../ui/styles.js'
import { createSubmission, textOf } from '../../access/submission.js'
import { scoreOf } from '../metrics.js'
import { titleOf } from './figures.js'
import { strings } from './strings.js'

const MOST_VARIANTS = 8
const SLUG = '[a-z0-9][a-z0-9_\\-]*'
const SCORE = 'score_mean:'
const OWN_SIGNAL = ''
const LOWER_IS_BETTER = [
  're_ask',
  'abandon',
  'handoff',
  'thumb_down',
  'regenerate',
  'refusal',
  'refunded',
  'latency',
  'cost',
]
const METRICS = [...LOWER_IS_BETTER, 'resolved', 'converted', 'thumb_up', 'copy']
const PROBLEMS = new Map(Object.entries(strings.problems))

interface Draft {
  name: string
  weight: number
  kind: 'text' | 'reference'
  prompt: string
}

type Typed = { target: HTMLInputElement }

const blank = (name: string): Draft => ({ name, weight: 50, kind: 'text', prompt: '' })

/** Fires `saved` with the experiment's name. */
@customElement('tb-experiment-form')
export class ExperimentForm extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .row {
        align-items: end;
      }
      .field:has([type='number']) {
        width: 80px;
      }
      .card {
        gap: 8px;
        padding: 12px;
      }
      .hint {
        align-self: center;
      }
    `,
  ]

  /** The latest version, unless the experiment is new. */
  @property({ attribute: false }) basis?: Experiment
  @state() private drafts = [blank('baseline'), blank('')]
  @state() private choice = 're_ask'
  @state() private better: Design['primary']['better'] = 'down'
  private ownName = ''
  /** The version that the drafts were made from, which a live refresh must not move. */
  private startVersion = 0

  private readonly saving = createSubmission(this, async (fields) => {
    const name = this.basis?.name ?? textOf(fields, 'name')
    const change: ExperimentChange = {
      basedOn: this.startVersion,
      primary: { metric: this.choice + textOf(fields, 'ownName').trim(), better: this.better },
      variants: this.drafts.map(({ kind, prompt, ...variant }) => ({ ...variant, [kind]: prompt })),
    }
    await api.put(`/api/v1/experiments/${name}`, change).catch((error: unknown) => {
      const known = error instanceof ApiError && PROBLEMS.get(error.code)
      throw known ? new Error(known) : error
    })
    this.dispatchEvent(new CustomEvent('saved', { detail: name }))
  })

  override willUpdate() {
    if (this.hasUpdated || !this.basis) return
    const { variants, primary, version } = this.basis
    this.startVersion = version
    this.drafts = variants.map(({ name, weight, text, reference }) => ({
      name,
      weight,
      kind: text === undefined ? 'reference' : 'text',
      prompt: text ?? reference ?? '',
    }))
    const score = scoreOf(primary.metric)
    this.choice = METRICS.includes(primary.metric) ? primary.metric : score ? SCORE : OWN_SIGNAL
    this.ownName = score ?? (this.choice === OWN_SIGNAL ? primary.metric : '')
    this.better = primary.better
  }

  private choose(choice: string) {
    this.choice = choice
    this.better = choice === OWN_SIGNAL || LOWER_IS_BETTER.includes(choice) ? 'down' : 'up'
  }

  private edit(draft: Draft, change: Partial<Draft>) {
    Object.assign(draft, change)
    this.requestUpdate()
  }

  override render() {
    return html`<form class="stack" @submit=${this.saving.submit}>
      <div class="row wrap">${this.basis ? nothing : this.renderName()}${this.renderPrimary()}</div>
      ${repeat(
        this.drafts,
        (draft) => draft,
        (draft, index) => this.renderVariant(draft, index),
      )}
      ${this.saving.notice()}
      <div class="row wrap">
        <button
          type="button"
          ?disabled=${this.drafts.length >= MOST_VARIANTS}
          @click=${() => (this.drafts = [...this.drafts, blank('')])}
        >
          ${icons.plus}${strings.addVariant}
        </button>
        <span class="hint spacer">${this.basis && strings.nextVersion}</span>
        ${this.saving.button(this.basis ? strings.startNext : strings.start)}
      </div>
    </form>`
  }

  private renderName() {
    return html`<label class="field spacer"
      >${strings.name}
      <input
        name="name"
        required
        maxlength="32"
        pattern=${SLUG}
        title=${strings.nameHint}
        placeholder="support-tone"
      />
    </label>`
  }

  private renderPrimary() {
    const options = METRICS.map((metric): [string, string] => [metric, titleOf(metric)])
    options.push([SCORE, strings.aScore], [OWN_SIGNAL, strings.aSignal])
    const ownName = html`<label class="field"
      >${strings.metricName}
      <input
        name="ownName"
        required
        maxlength="128"
        pattern=".*\\S.*"
        size="14"
        value=${this.ownName}
      />
    </label>`
    return html`<label class="field"
        >${strings.primaryMetric}
        ${select({ label: strings.primaryMetric, options, value: this.choice, onChange: (choice) => this.choose(choice) })}
      </label>
      ${METRICS.includes(this.choice) ? nothing : ownName}
      <label class="field"
        >${strings.goal}
        ${select({ label: strings.goal, options: Object.entries(strings.goals), value: this.better, onChange: (goal) => (this.better = goal === 'up' ? 'up' : 'down') })}
      </label>`
  }

  private renderVariant(draft: Draft, index: number) {
    const onPrompt = ({ target }: Typed) => this.edit(draft, { prompt: target.value })
    const prompt =
      draft.kind === 'text'
        ? html`<textarea
            class="mono"
            rows="4"
            required
            aria-label=${strings.kinds.text}
            .value=${draft.prompt}
            @input=${onPrompt}
          ></textarea>`
        : html`<input
            class="mono"
            required
            maxlength="500"
            aria-label=${strings.kinds.reference}
            placeholder=${strings.referenceExample}
            .value=${draft.prompt}
            @input=${onPrompt}
          />`
    return html`<fieldset class="card stack" aria-label="${strings.variant} ${index + 1}">
      <div class="row">
        <label class="field spacer"
          >${strings.variant}
          <input
            required
            maxlength="20"
            pattern=${SLUG}
            title=${strings.nameHint}
            placeholder="concise"
            ?disabled=${index === 0}
            .value=${draft.name}
            @input=${({ target }: Typed) => this.edit(draft, { name: target.value })}
          />
        </label>
        <label class="field"
          >${strings.weight}
          <input
            type="number"
            required
            min=${index === 0 ? 1 : 0}
            max="10000"
            value=${draft.weight}
            @input=${({ target }: Typed) => this.edit(draft, { weight: Number(target.value) })}
          />
        </label>
        <label class="field"
          >${strings.prompt}
          ${select({ label: strings.prompt, options: Object.entries(strings.kinds), value: draft.kind, onChange: (kind) => this.edit(draft, { kind: kind === 'text' ? 'text' : 'reference' }) })}
        </label>
        <button
          type="button"
          class="ghost icon-only"
          aria-label=${strings.removeVariant}
          title=${strings.removeVariant}
          ?hidden=${this.drafts.length <= 2}
          ?disabled=${index === 0}
          @click=${() => (this.drafts = this.drafts.filter((other) => other !== draft))}
        >
          ${icons.trash}
        </button>
      </div>
      ${prompt}
    </fieldset>`
  }
}
