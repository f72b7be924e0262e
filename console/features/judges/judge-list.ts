import { html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import type { Judge, JudgeDetail } from '../../../server/contract/judges.js'
import { api } from '../../platform/api.js'
import { formatShare } from '../../platform/format.js'
import { navigate } from '../../platform/router.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { createPrompt } from '../access/prompt.js'
import { section, table } from '../access/section.js'
import { textOf } from '../access/submission.js'
import { categoryField, intervalOf } from './calibration.js'
import { judgeAddress, judgeName, JUDGES, type Judging } from './judge-data.js'
import { liveSwitch } from './live-switch.js'
import { strings } from './strings.js'
import { judgeStyles } from './styles.js'

function rateCells({ calibration }: Judge) {
  if (!calibration) return html`<td colspan="2" class="muted">${strings.notMeasured}</td>`
  return [calibration.truePositiveRate, calibration.trueNegativeRate].map(
    (share) =>
      html`<td>
        ${share ? html`${formatShare(share.rate)} <span class="hint">${intervalOf(share)}</span>` : '–'}
      </td>`,
  )
}

function stateChip({ calibration }: Judge) {
  if (calibration?.current === false)
    return html`<span class="chip warning">${strings.outdated}</span>`
  return calibration?.waiting
    ? html`<span class="chip accent">${strings.measuring}</span>`
    : nothing
}

@customElement('tb-judge-list')
export class JudgeList extends LitElement {
  static override styles = judgeStyles

  @property({ attribute: false }) judging!: Judging
  private prompt = createPrompt(this)

  private row(judge: Judge) {
    const origin = judge.kind === 'category' ? strings.version(judge.version) : strings.builtIn
    return html`<tr>
      <td>
        <a href=${judgeAddress(judge.id)}>${judgeName(judge)}</a>
        <span class="hint">${origin}</span>
      </td>
      ${rateCells(judge)}
      <td>${liveSwitch(this, judge)}</td>
      <td class="action">${stateChip(judge)}</td>
    </tr>`
  }

  private drafting() {
    const { categories, judges } = this.judging
    if (categories.length === 0) {
      return html`<p class="hint">
        ${strings.noCategories} <a href="/taxonomy">${strings.taxonomy}</a>
      </p>`
    }
    const open = categories.filter(({ id }) => !judges.some(({ categoryId }) => categoryId === id))
    const ask = () =>
      this.prompt.ask({
        heading: strings.draft,
        content: () =>
          html`<p class="muted">${strings.draftText}</p>
            ${categoryField(strings.category, open)}`,
        action: strings.draft,
        async send(fields) {
          const categoryId = textOf(fields, 'categoryId')
          navigate(judgeAddress((await api.post<JudgeDetail>(JUDGES, { categoryId })).id))
        },
      })
    return html`<div ?hidden=${open.length === 0}>
      <button @click=${ask}>${icons.plus}${strings.draft}</button>
    </div>`
  }

  override render() {
    const { judges, settings } = this.judging
    const headings = [strings.judge, strings.truePositive, strings.trueNegative, strings.live]
    const isIdle = settings.enabled && !judges.some(({ live }) => live)
    const content = [
      isIdle ? html`<p class="notice">${strings.notLive}</p>` : nothing,
      table(
        headings,
        repeat(
          judges,
          ({ id }) => id,
          (judge) => this.row(judge),
        ),
      ),
      hasRole('lead') ? this.drafting() : nothing,
    ]
    return [section(strings.judges, strings.judgesText, content), this.prompt.render()]
  }
}
