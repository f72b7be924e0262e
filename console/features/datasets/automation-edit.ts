import type { LitElement, PropertyValues } from 'lit'
import type { Dataset } from '../../../server/contract/datasets.js'
import { api } from '../../platform/api.js'
import { sendEdit, type FieldNames } from '../../ui/edits.js'
import { datasetPath } from './addresses.js'

/** Edits a dataset's rule or schedule, which follows what is stored until someone touches it. */
export function automationEdit(
  host: LitElement & { saved: Dataset },
  field: 'rule' | 'schedule',
  name: FieldNames[string],
) {
  let start = {}
  let touched = false
  host.addEventListener('input', () => (touched = true))

  /** Whether the form should now show `host.saved`. */
  function follows(changed: PropertyValues): boolean {
    if (touched || !changed.has('saved')) return false
    start = host.saved
    return true
  }

  /** False when the person took someone else's version instead. */
  async function save(value: object | null): Promise<boolean> {
    const change = { [field]: value }
    const path = `${datasetPath(host.saved.name)}/${field}`
    const saved = await sendEdit({ start, change, names: { [field]: name } }, (was) =>
      api.put<object>(path, { ...change, was }),
    )
    if (saved) start = saved
    touched = false
    return saved !== undefined
  }

  return { follows, save }
}
