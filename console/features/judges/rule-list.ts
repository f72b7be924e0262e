import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { Rule, RuleSettings } from '../../../server/contract/rules.js'
import { api } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import '../../ui/dialog.js'
import { isSame, patchLatest, prefersTheirs, type FieldNames } from '../../ui/edits.js'
import { icons } from '../../ui/icons.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toast } from '../../ui/toast.js'
import { createPrompt } from '../access/prompt.js'
import { section, table } from '../access/section.js'
import { tracesAddress } from '../traces/addresses.js'
import './rule-form.js'
import { kindOfRule } from './names.js'
import { ruleStrings as strings } from './rule-strings.js'
import { judgeStyles } from './styles.js'

const SETTINGS = '/api/v1/settings/rules'

function describeRule({ name, check, segment }: Rule) {
  const scope = segment ? `${segment.name}: ${segment.value}` : strings.everyAnswer
  return [name, `${strings.types[check.type]} ${check.value}`, scope]
}

@customElement('tb-rule-list')
export class RuleList extends LitElement {
  static override styles = judgeStyles

  @state() private rules: Rule[] = []
  @state() private editing?: { rule?: Rule }
  private prompt = createPrompt(this)
  private loading = new Task(this, {
    args: () => [],
    task: async () => {
      this.rules = (await api.get<RuleSettings>(SETTINGS)).rules
    },
  })

  private async replace(old: Rule | undefined, replacements: Rule[]) {
    const saved = await patchLatest<RuleSettings>(SETTINGS, async ({ rules }) => {
      const index = rules.findIndex(({ name }) => name === old?.name)
      const [theirs, mine] = [rules[index] ?? null, replacements[0]]
      if (old && !isSame(theirs, old) && !isSame(theirs, mine)) {
        const names: FieldNames = { rule: [old.name, describeRule] }
        if (await prefersTheirs({ rule: theirs }, { rule: mine }, names)) return {}
      }
      return {
        rules:
          index === -1 ? [...rules, ...replacements] : rules.toSpliced(index, 1, ...replacements),
      }
    })
    this.rules = saved.rules
    this.editing = undefined
    toast(strings.saved)
  }

  private actions(rule: Rule) {
    const removal = strings.removeRule(rule.name)
    const remove = () =>
      this.prompt.confirm(removal, strings.removeText, strings.remove, () => this.replace(rule, []))
    return html`<div class="row">
      <button
        class="ghost"
        aria-label=${strings.editRule(rule.name)}
        @click=${() => (this.editing = { rule })}
      >
        ${strings.edit}
      </button>
      <button class="ghost" aria-label=${removal} @click=${remove}>${strings.remove}</button>
    </div>`
  }

  private row(rule: Rule) {
    const { name, check, segment } = rule
    return html`<tr>
      <td>
        <a href=${tracesAddress({ signal: kindOfRule(name) })} title=${strings.brokenBy(name)}
          >${name}</a
        >
      </td>
      <td>
        <span class="clamped"
          ><span class="muted">${strings.types[check.type]}</span> <code>${check.value}</code></span
        >
      </td>
      <td>
        ${segment ? html`<span class="chip">${segment.name}: ${segment.value}</span>` : html`<span class="muted">${strings.everyAnswer}</span>`}
      </td>
      <td class="action">${hasRole('lead') ? this.actions(rule) : nothing}</td>
    </tr>`
  }

  private list() {
    const rows = this.rules.map((rule) => this.row(rule))
    const headings = [strings.name, strings.check, strings.appliesTo]
    return html`${rows.length > 0 ? table(headings, rows) : html`<p class="none">${strings.none}</p>`}
      <div ?hidden=${!hasRole('lead')}>
        <button @click=${() => (this.editing = {})}>${icons.plus}${strings.add}</button>
      </div>`
  }

  private editor() {
    const rule = this.editing?.rule
    const form = html`<tb-rule-form
      .rule=${rule}
      .save=${(edited: Rule) => this.replace(rule, [edited])}
    ></tb-rule-form>`
    return html`<tb-dialog
      heading=${rule ? strings.editRule(rule.name) : strings.add}
      .open=${Boolean(this.editing)}
      @close=${() => (this.editing = undefined)}
      >${this.editing ? form : nothing}</tb-dialog
    >`
  }

  override render() {
    const content = this.loading.render({
      pending: loadingState,
      complete: () => this.list(),
      error: (error) => errorState(error, () => this.loading.run()),
    })
    return [section(strings.title, strings.text, content), this.editor(), this.prompt.render()]
  }
}
