import { Task } from '@lit/task'
import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { Schedule } from '../../../server/contract/dataset-versions.js'
import type { Dataset } from '../../../server/contract/datasets.js'
import { language } from '../../platform/i18n.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast } from '../../ui/toast.js'
import { createSubmission } from '../access/submission.js'
import { automationCard, automationStyles } from './automation-card.js'
import { automationEdit } from './automation-edit.js'
import { announceChange } from './changed.js'
import { checkbox, quotaFields, quotasOf, selectField } from './fields.js'
import { panelStyles } from './styles.js'
import { versionStrings } from './version-strings.js'
import { isLangfuseConnected } from './versions.js'

const dayNames = new Intl.DateTimeFormat(language, { weekday: 'long', timeZone: 'UTC' })
// 1 January 2023 was a Sunday, which is day 0.
const WEEKDAYS = [1, 2, 3, 4, 5, 6, 0].map((day): [string, string] => [
  String(day),
  dayNames.format(Date.UTC(2023, 0, 1 + day)),
])
const HOURS = Array.from({ length: 24 }, (_, hour): [string, string] => [
  String(hour),
  `${String(hour).padStart(2, '0')}:00`,
])

function describe({ weekday, hour, push, quotas }: Schedule) {
  const time = `${new Map(WEEKDAYS).get(String(weekday))} ${HOURS[hour]?.[1]} UTC`
  return [time, push ? versionStrings.pushEach : '', quotas].filter(Boolean)
}

@customElement('tb-schedule-form')
export class ScheduleForm extends LitElement {
  static override styles = [sharedStyles, panelStyles, automationStyles]

  @property({ attribute: false }) saved!: Dataset
  @state() private on = false
  @state() private schedule: Schedule = { weekday: 1, hour: 6, push: false }

  /** Counts the times that typed quotas gave way to someone else's, to draw their boxes anew. */
  @state() private discarded = 0

  private readonly connected = new Task(this, { args: () => [], task: isLangfuseConnected })

  private readonly edit = automationEdit(this, 'schedule', [versionStrings.schedule, describe])

  private readonly saving = createSubmission(this, async (fields) => {
    const schedule = this.on ? { ...this.schedule, quotas: quotasOf(fields) } : null
    if (!(await this.edit.save(schedule))) this.discarded++
    if (schedule) this.schedule = schedule
    toast(versionStrings.scheduleSaved)
    announceChange(this)
  })

  override willUpdate(changed: PropertyValues) {
    if (!this.edit.follows(changed)) return
    this.on = this.saved.schedule !== null
    this.schedule = this.saved.schedule ?? this.schedule
  }

  private change(edit: Partial<Schedule>) {
    this.schedule = { ...this.schedule, ...edit }
  }

  override render() {
    const { weekday, hour, push, quotas } = this.schedule
    const canPush = this.connected.value || this.saved.schedule?.push
    const fields = html`<div class="fields">
        ${selectField({ label: versionStrings.weekday, options: WEEKDAYS, value: String(weekday), onChange: (value) => this.change({ weekday: Number(value) }) })}
        ${selectField({ label: versionStrings.hour, options: HOURS, value: String(hour), onChange: (value) => this.change({ hour: Number(value) }) })}
      </div>
      ${keyed(this.discarded, quotaFields(quotas))}
      ${canPush ? checkbox(versionStrings.pushEach, push, (ticked) => this.change({ push: ticked })) : nothing}`
    return automationCard({
      title: versionStrings.schedule,
      text: versionStrings.scheduleText,
      on: this.on,
      onToggle: (on) => (this.on = on),
      fields,
      saving: this.saving,
      save: this.on || this.saved.schedule ? versionStrings.saveSchedule : undefined,
    })
  }
}
