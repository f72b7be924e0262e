import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { FilterOptions } from '../../../../server/contract/browse.js'
import type { QueueCounts } from '../../../../server/contract/queue.js'
import type { AssigneeList, SavedQueue } from '../../../../server/contract/saved-queues.js'
import { api } from '../../../platform/api.js'
import { formatNumber } from '../../../platform/format.js'
import { hasRole } from '../../../platform/session.js'
import { patchEdit, type FieldNames } from '../../../ui/edits.js'
import { icons } from '../../../ui/icons.js'
import { emptyState } from '../../../ui/states.js'
import { commonStrings } from '../../../ui/strings.js'
import { toastError } from '../../../ui/toast.js'
import { createPrompt } from '../../access/prompt.js'
import { section, sectionStyles, table } from '../../access/section.js'
import { readSavedQueues } from '../scope.js'
import { kindName } from './kind-name.js'
import { liveData } from './live-data.js'
import { queueFields, queueOf, segmentText } from './saved-queue-form.js'
import { savedQueueStrings as strings } from './saved-queue-strings.js'

const QUEUES = '/api/v1/queues'

type Counted = SavedQueue & QueueCounts

async function counted(queue: SavedQueue): Promise<Counted> {
  return { ...queue, ...(await api.get<QueueCounts>('/api/v1/queue/counts', { queue: queue.id })) }
}

function filterChips({ filter }: SavedQueue) {
  const parts = [
    ...filter.words.map((word) => `“${word}”`),
    ...(filter.language ? [strings.languages[filter.language]] : []),
    ...filter.segments.map(segmentText),
    ...filter.signals.map(kindName),
  ]
  if (parts.length === 0) return html`<span class="muted">${strings.everything}</span>`
  return html`<div class="row wrap">
    ${parts.map((part) => html`<span class="chip">${part}</span>`)}
  </div>`
}

@customElement('tb-saved-queues')
export class SavedQueuesTab extends LitElement {
  static override styles = [
    sectionStyles,
    css`
      tb-dialog {
        --dialog-width: 780px;
      }
      legend {
        font-weight: 500;
      }
      .pair,
      .choices {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(var(--least, 260px), 1fr));
        gap: 6px 12px;
      }
      .choices {
        --least: 220px;
        max-height: 122px;
        padding: 8px 10px;
        overflow: auto;
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      fieldset + .hint {
        margin-top: -6px;
      }
      .action {
        white-space: nowrap;
      }
      td .row {
        gap: 4px;
      }
    `,
  ]

  private prompt = createPrompt(this)
  private queues = liveData(this, async () => Promise.all((await readSavedQueues()).map(counted)), [
    'queue',
    'labels',
  ])

  private async edit(queue?: SavedQueue) {
    const [options, { assignees }] = await Promise.all([
      api.get<FilterOptions>('/api/v1/trace-filters'),
      api.get<AssigneeList>(`${QUEUES}/assignees`),
    ])
    this.prompt.ask({
      heading: queue ? strings.editNamed(queue.name) : strings.add,
      action: commonStrings.save,
      content: () => queueFields(options, assignees, queue),
      send: async (fields) => {
        const input = queueOf(fields)
        if (queue) {
          const start = { ...queue, assigneeIds: queue.assignees.map(({ id }) => id) }
          const nameOf = (id: string) => assignees.find((one) => one.id === id)?.name
          const names: FieldNames = {
            name: strings.name,
            filter: strings.filter,
            assigneeIds: [strings.assignees, (ids: string[]) => ids.map(nameOf)],
          }
          await patchEdit<object>(`${QUEUES}/${queue.id}`, { start, change: input, names })
        } else await api.post(QUEUES, input)
        await this.queues.reload()
      },
    })
  }

  private removeQueue({ id, name }: SavedQueue) {
    this.prompt.confirm(strings.removeNamed(name), strings.removeText, strings.remove, async () => {
      await api.delete(`${QUEUES}/${id}`)
      await this.queues.reload()
    })
  }

  private row(queue: Counted) {
    const { id, name, assignees, waiting, capped } = queue
    const names = assignees.map((assignee) => assignee.name).join(', ')
    return html`<tr>
      <td><a href="/review?queue=${id}">${name}</a></td>
      <td>${filterChips(queue)}</td>
      <td>${names || html`<span class="muted">${strings.anyone}</span>`}</td>
      <td>${formatNumber(waiting)}${capped ? '+' : ''}</td>
      <td class="action">
        <button
          ?hidden=${!hasRole('lead')}
          class="ghost icon-only"
          title=${strings.edit}
          aria-label=${strings.editNamed(name)}
          @click=${() => this.edit(queue).catch(toastError)}
        >
          ${icons.edit}
        </button>
        <button
          ?hidden=${!hasRole('lead')}
          class="ghost icon-only"
          title=${strings.remove}
          aria-label=${strings.removeNamed(name)}
          @click=${() => this.removeQueue(queue)}
        >
          ${icons.trash}
        </button>
      </td>
    </tr>`
  }

  private list(queues: Counted[]) {
    const action = html`<button
      ?hidden=${!hasRole('lead')}
      class="primary"
      @click=${() => this.edit().catch(toastError)}
    >
      ${icons.plus}${strings.add}
    </button>`
    if (queues.length === 0) {
      return emptyState({ icon: icons.inbox, title: strings.none, text: strings.noneText, action })
    }
    const headings = [strings.name, strings.filter, strings.assignees, strings.waiting]
    const rows = queues.map((queue) => this.row(queue))
    return section(
      strings.title,
      strings.text,
      html`${table(headings, rows)}
        <p>${action}</p>`,
    )
  }

  override render() {
    return html`${this.queues.render((queues) => this.list(queues))}${this.prompt.render()}`
  }
}
