import { Task } from '@lit/task'
import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { Dataset, DatasetRule } from '../../../server/contract/datasets.js'
import type { CategoryList } from '../../../server/contract/taxonomy.js'
import { api } from '../../platform/api.js'
import { errorState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast } from '../../ui/toast.js'
import { createSubmission } from '../access/submission.js'
import { automationCard, automationStyles } from './automation-card.js'
import { automationEdit } from './automation-edit.js'
import { announceChange } from './changed.js'
import { checkbox, selectField } from './fields.js'
import { strings } from './strings.js'
import { panelStyles } from './styles.js'
import { versionStrings } from './version-strings.js'

@customElement('tb-dataset-rule-form')
export class RuleForm extends LitElement {
  static override styles = [sharedStyles, panelStyles, automationStyles]

  @property({ attribute: false }) saved!: Dataset
  @state() private on = false
  @state() private rule: DatasetRule = { verdict: 'fail', categoryIds: [], withCorrection: false }

  private readonly categories = new Task(this, {
    // A merge changes the rule that is shown, and the categories with it.
    args: () => [this.saved.rule?.categoryIds.join()],
    task: () => api.get<CategoryList>('/api/v1/categories', { archived: true }),
  })

  private readonly edit = automationEdit(this, 'rule', [
    versionStrings.rule,
    (rule: DatasetRule) => this.describe(rule),
  ])

  private readonly saving = createSubmission(this, async () => {
    await this.edit.save(this.on ? this.rule : null)
    toast(versionStrings.ruleSaved)
    announceChange(this)
  })

  override willUpdate(changed: PropertyValues) {
    if (!this.edit.follows(changed)) return
    this.on = this.saved.rule !== null
    this.rule = this.saved.rule ?? this.rule
  }

  private describe({ verdict, withCorrection, categoryIds }: DatasetRule) {
    const ticked = this.categories.value?.categories.filter(({ id }) => categoryIds.includes(id))
    return [
      strings.verdicts[verdict ?? 'any'],
      ...(withCorrection ? [versionStrings.withCorrection] : []),
      ...(ticked ?? []).map(({ name }) => name),
    ]
  }

  private change(edit: Partial<DatasetRule>) {
    this.rule = { ...this.rule, ...edit }
  }

  /** An archived or deleted category is offered only while the rule has it, so it can be unticked. */
  private choicesOf(categories: CategoryList['categories']) {
    const ofRule = this.saved.rule?.categoryIds ?? []
    const known = categories
      .filter(({ id, archived }) => !archived || ofRule.includes(id))
      .map(({ id, name, archived }) => ({
        id,
        name: archived ? versionStrings.archived(name) : name,
      }))
    const deleted = ofRule.filter((id) => !known.some((category) => category.id === id))
    return [...known, ...deleted.map((id) => ({ id, name: versionStrings.deletedCategory }))]
  }

  private renderCategories({ categories }: CategoryList) {
    const choices = this.choicesOf(categories)
    if (choices.length === 0) return nothing
    const { categoryIds } = this.rule
    const tick = (id: string, ticked: boolean) =>
      this.change({
        categoryIds: ticked ? [...categoryIds, id] : categoryIds.filter((other) => other !== id),
      })
    return html`<div>
        <h3>${versionStrings.categories}</h3>
        <p class="hint">${versionStrings.categoriesHint}</p>
      </div>
      <fieldset class="choices" aria-label=${versionStrings.categories}>
        ${choices.map(({ id, name }) => checkbox(name, categoryIds.includes(id), (ticked) => tick(id, ticked)))}
      </fieldset>`
  }

  override render() {
    const fields = html`<div class="row">
        ${selectField({
          label: strings.verdict,
          options: Object.entries(strings.verdicts),
          value: this.rule.verdict ?? 'any',
          onChange: (value) =>
            this.change({ verdict: value === 'pass' || value === 'fail' ? value : undefined }),
        })}
      </div>
      ${checkbox(versionStrings.withCorrection, this.rule.withCorrection, (withCorrection) => this.change({ withCorrection }))}
      ${this.categories.render({
        complete: (list) => this.renderCategories(list),
        error: (error) => errorState(error, () => this.categories.run()),
      })}`
    return automationCard({
      title: versionStrings.rule,
      text: versionStrings.ruleText,
      on: this.on,
      onToggle: (on) => (this.on = on),
      fields,
      saving: this.saving,
      save: this.on || this.saved.rule ? versionStrings.saveRule : undefined,
    })
  }
}
