import type { ReactiveControllerHost } from 'lit'
import { isSame, patchEdit, type FieldNames } from './edits.js'

/**
 * A form over stored values. It follows them until someone types, and then holds still until it is
 * saved. Render its controls' defaults from `show`, and give the form `@input=${edited.onInput}`.
 */
export class EditedForm<Thing extends object> {
  private start!: Thing
  private lastRead?: Thing
  private form?: HTMLFormElement
  private inputs = 0

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly path: string,
    private readonly names: FieldNames,
  ) {}

  readonly onInput = ({ currentTarget }: Event) => {
    if (currentTarget instanceof HTMLFormElement) this.form = currentTarget
    this.inputs++
  }

  show(read: Thing): Thing {
    // A reading that has not changed may be older than this form's own save.
    if (this.inputs === 0 && !isSame(read, this.lastRead)) this.start = read
    this.lastRead = read
    return this.start
  }

  async save(change: Partial<Thing>): Promise<Thing> {
    const { start, names, inputs } = this
    const saved = await patchEdit(this.path, { start, change, names })
    if (inputs === this.inputs) {
      this.start = saved
      this.inputs = 0
      this.form?.reset()
    } else {
      // Typing went on meanwhile, so the controls still hold what was sent.
      this.start = { ...start, ...change }
    }
    this.host.requestUpdate()
    return saved
  }
}
