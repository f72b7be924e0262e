import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { AgreementReply, TeamProgress } from '../../../../../server/contract/agreement.js'
import type { ReviewSettings } from '../../../../../server/contract/labels.js'
import type { Question, QuestionList } from '../../../../../server/contract/queue.js'
import { api, withQuery } from '../../../../platform/api.js'
import { formatDateTime } from '../../../../platform/format.js'
import { toast, toastError } from '../../../../ui/toast.js'
import { section, sectionStyles } from '../../../access/section.js'
import { liveData } from '../live-data.js'
import './disagreements.js'
import { agreementView, progressView, type NameOf } from './figures.js'
import { writtenStyles } from './label-card.js'
import { strings } from './strings.js'
import { createShareForm } from '../share-form.js'

const SETTINGS = '/api/v1/settings/review'

function readFigures() {
  const since = new Date(new Date().setHours(0, 0, 0, 0)).toISOString()
  return Promise.all([
    api.get<TeamProgress>('/api/v1/team/progress', { since }),
    api.get<AgreementReply>('/api/v1/team/agreement'),
    api.get<ReviewSettings>(SETTINGS),
  ])
}

async function dismiss(traceId: string) {
  await api.post('/api/v1/queue/dismiss', { traceIds: [traceId] })
  toast(strings.dismissed)
}

function questionsView(questions: Question[], nameOf: NameOf) {
  if (questions.length === 0) return html`<p class="none">${strings.noQuestion}</p>`
  return questions.map(
    ({ traceId, annotator, question, askedAt }) =>
      html`<div class="card row">
        <div class="spacer">
          <p class="written">${question || strings.unworded}</p>
          <p class="muted small">${nameOf(annotator)} · ${formatDateTime(askedAt)}</p>
        </div>
        <button class="ghost" @click=${() => dismiss(traceId).catch(toastError)}>
          ${strings.dismiss}
        </button>
        <a class="button" href=${withQuery('/review', { trace: traceId })}>${strings.open}</a>
      </div>`,
  )
}

@customElement('tb-team')
export class TeamTab extends LitElement {
  static override styles = [
    sectionStyles,
    writtenStyles,
    css`
      .card {
        padding: 10px 12px;
      }
      .number {
        width: 92px;
      }
      .table + .row {
        margin-top: 12px;
      }
    `,
  ]

  private figures = liveData(this, readFigures, ['labels', 'categories'])
  private questions = liveData(this, () => api.get<QuestionList>('/api/v1/queue/questions'), [
    'queue',
  ])

  private shareForm = createShareForm(this, SETTINGS, 'secondShare', () => strings.saved)

  override render() {
    return this.figures.render(([progress, { pairs }, settings]) => {
      const names = new Map(progress.annotators.map(({ annotator, name }) => [annotator, name]))
      const nameOf: NameOf = (annotator) => names.get(annotator) ?? annotator
      const asked = this.questions.render(({ questions }) => questionsView(questions, nameOf))
      return [
        html`<tb-disagreements .nameOf=${nameOf}></tb-disagreements>`,
        section(strings.questions, strings.questionsText, asked),
        section(strings.progress, strings.progressText, progressView(progress)),
        section(strings.agreement, strings.agreementText, agreementView(pairs, nameOf)),
        section(
          strings.second,
          strings.secondText,
          this.shareForm(strings.secondShare, settings.secondShare),
        ),
      ]
    })
  }
}
