import { html } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { Category, ChangeInput } from '../../../../server/contract/taxonomy.js'
import { sendChangedFields, type FieldNames } from '../../../ui/edits.js'
import { icons } from '../../../ui/icons.js'
import { commonStrings } from '../../../ui/strings.js'
import { categoryFields } from '../category-fields.js'
import { strings } from '../strings.js'
import { ChangeForm } from './change-form.js'
import { changeStrings } from './strings.js'

const SEVERITIES = ['low', 'medium', 'high'] as const

const NAMES: FieldNames = {
  name: strings.name,
  definition: strings.definition,
  severity: [strings.severity, (value: Category['severity']) => strings.severities[value]],
  examples: strings.examples,
}

@customElement('tb-edit-form')
export class EditForm extends ChangeForm {
  /** As it was when the form opened. */
  @property({ attribute: false }) category!: Category
  protected readonly kind = 'edit'
  private draft!: Category

  override willUpdate() {
    if (!this.hasUpdated) this.draft = structuredClone(this.category)
  }

  protected override get action() {
    return commonStrings.save
  }

  private get fields() {
    const { name, definition, severity, examples } = this.draft
    return { name, definition, severity, examples: examples.filter((example) => example.trim()) }
  }

  protected get change(): ChangeInput | undefined {
    const { category, fields, kind } = this
    return fields.name.trim() ? { kind, id: category.id, ...fields } : undefined
  }

  protected override send() {
    const { category, fields, kind } = this
    const edit = { start: category, change: fields, names: NAMES }
    return sendChangedFields(edit, (body) => super.send({ kind, id: category.id, ...body }))
  }

  private async addExample() {
    this.draft.examples.push('')
    this.requestUpdate()
    await this.updateComplete
    this.renderRoot.querySelector<HTMLElement>('.example:last-of-type')?.focus()
  }

  protected renderFields() {
    const { draft } = this
    const severity = (value: Category['severity']) =>
      html`<label class="row">
        <input
          type="radio"
          name="severity"
          .checked=${draft.severity === value}
          @input=${() => (draft.severity = value)}
        />
        ${strings.severities[value]}
      </label>`
    const example = (text: string, index: number) =>
      html`<textarea
        class="example"
        rows="2"
        aria-label=${changeStrings.example(index + 1)}
        .value=${text}
        @input=${(event: { target: { value: string } }) => (draft.examples[index] = event.target.value)}
      ></textarea>`
    return html`${categoryFields(draft)}
      <div class="field" role="radiogroup" aria-labelledby="severity">
        <span id="severity">${strings.severity}</span>
        <div class="row wide">${SEVERITIES.map(severity)}</div>
      </div>
      <div class="field">
        ${strings.examples} ${draft.examples.map(example)}
        <button type="button" class="add" data-repeatable @click=${() => this.addExample()}>
          ${icons.plus}${changeStrings.addExample}
        </button>
      </div>`
  }
}
