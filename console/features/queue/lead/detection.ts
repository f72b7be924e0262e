import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { DetectionSettings } from '../../../../server/contract/signals.js'
import { api } from '../../../platform/api.js'
import { EditedForm } from '../../../ui/edited-form.js'
import { isSame, patchLatest, prefersTheirs } from '../../../ui/edits.js'
import { commonStrings } from '../../../ui/strings.js'
import { toast, toastError } from '../../../ui/toast.js'
import { actionCell, section, sectionStyles, table } from '../../access/section.js'
import { createSubmission, textOf } from '../../access/submission.js'
import { liveData } from './live-data.js'
import { rankingStrings as strings } from './ranking-strings.js'
import { listOf } from './typed-list.js'

const SETTINGS = '/api/v1/settings/detection'

type Limit = DetectionSettings['lowScores'][number]

const readSettings = () => api.get<DetectionSettings>(SETTINGS)

function numberOf(fields: FormData, name: string): number | undefined {
  const text = textOf(fields, name)
  return text === '' ? undefined : Number(text)
}

@customElement('tb-detection')
export class Detection extends LitElement {
  static override styles = [
    sectionStyles,
    css`
      .field {
        flex: 1;
        min-width: 0;
      }
    `,
  ]

  private settings = liveData(this, readSettings)

  private shownLimits: Limit[] = []
  private edited = new EditedForm<DetectionSettings>(this, SETTINGS, {
    transferTools: strings.toolNames,
  })

  private async report(saving: Promise<unknown>) {
    await saving
    toast(strings.saved)
    await this.settings.reload()
  }

  private async replaceLimits(name: string, limits: Limit[]) {
    const named = (limit: Limit) => limit.name === name
    const seen = this.shownLimits.filter(named)
    const saving = patchLatest<DetectionSettings>(SETTINGS, async ({ lowScores }) => {
      const theirs = lowScores.filter(named)
      const unseen = !isSame(theirs, seen) && !isSame(theirs, limits)
      if (unseen && (await prefersTheirs({ [name]: theirs }, { [name]: limits }, {}))) return {}
      return { lowScores: [...lowScores.filter((limit) => !named(limit)), ...limits] }
    })
    await this.report(saving)
  }

  private toolForm = createSubmission(this, (fields) =>
    this.report(this.edited.save({ transferTools: listOf(fields, 'tools') })),
  )

  private limitForm = createSubmission(this, async (fields, form) => {
    const name = textOf(fields, 'name').trim()
    const [below, above] = [numberOf(fields, 'below'), numberOf(fields, 'above')]
    if (below === undefined && above === undefined) throw new Error(strings.needsLimit)
    await this.replaceLimits(name, [{ name, below, above }])
    form.reset()
  })

  private tools({ transferTools }: DetectionSettings) {
    return html`<form class="row" @submit=${this.toolForm.submit} @input=${this.edited.onInput}>
        <label class="field"
          >${strings.toolNames}<input
            name="tools"
            class="mono"
            autocomplete="off"
            value=${transferTools.join(', ')}
        /></label>
        ${this.toolForm.button(commonStrings.save, '')}
      </form>
      ${this.toolForm.notice()}`
  }

  private limits({ lowScores }: DetectionSettings) {
    this.shownLimits = lowScores
    const row = ({ name, below, above }: Limit) =>
      html`<tr>
        <td>${name}</td>
        <td>${below ?? '–'}</td>
        <td>${above ?? '–'}</td>
        ${actionCell(strings.remove, strings.removeNamed(name), () => this.replaceLimits(name, []).catch(toastError))}
      </tr>`
    const headings = [strings.score, strings.below, strings.above]
    return html`${lowScores.length > 0 ? table(headings, lowScores.map(row)) : nothing}
      <form class="row" @submit=${this.limitForm.submit}>
        <label class="field"
          >${strings.score}<input name="name" autocomplete="off" required
        /></label>
        <label class="field">${strings.below}<input name="below" type="number" step="any" /></label>
        <label class="field">${strings.above}<input name="above" type="number" step="any" /></label>
        ${this.limitForm.button(strings.addLimit, '')}
      </form>
      ${this.limitForm.notice()}`
  }

  override render() {
    return this.settings.render((settings) => [
      section(strings.tools, strings.toolsText, this.tools(this.edited.show(settings))),
      section(strings.lowScores, strings.lowScoresText, this.limits(settings)),
    ])
  }
}
