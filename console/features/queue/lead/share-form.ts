import { html, type LitElement } from 'lit'
import { hasRole } from '../../../platform/session.js'
import { EditedForm } from '../../../ui/edited-form.js'
import { asPercent, type FieldNames } from '../../../ui/edits.js'
import { commonStrings } from '../../../ui/strings.js'
import { toast } from '../../../ui/toast.js'
import { createSubmission, textOf } from '../../access/submission.js'

/** A lead's form for a setting that is stored as a share and typed as a percentage. */
export function createShareForm(
  host: LitElement,
  path: string,
  field: string,
  saved: () => string,
) {
  const names: FieldNames = {}
  const edited = new EditedForm<Record<string, number>>(host, path, names)
  const submission = createSubmission(host, async (fields) => {
    await edited.save({ [field]: Number(textOf(fields, 'percent')) / 100 })
    toast(saved())
  })

  return (label: string, stored: number) => {
    names[field] = [label, asPercent]
    const share = edited.show({ [field]: stored })[field] ?? stored
    return html`<form
        ?hidden=${!hasRole('lead')}
        class="row"
        @submit=${submission.submit}
        @input=${edited.onInput}
      >
        <label class="field"
          >${label}
          <input
            name="percent"
            type="number"
            min="0"
            max="100"
            required
            value=${Math.round(share * 100)}
          />
        </label>
        ${submission.button(commonStrings.save, '')}
      </form>
      ${submission.notice()}`
  }
}
