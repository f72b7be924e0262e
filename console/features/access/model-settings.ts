import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { ModelEndpoint } from '../../../server/contract/model.js'
import { api } from '../../platform/api.js'
import { sendEdit } from '../../ui/edits.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toast } from '../../ui/toast.js'
import { strings } from './model-strings.js'
import { createPrompt } from './prompt.js'
import { section, sectionStyles } from './section.js'
import { createSubmission, explain, textOf } from './submission.js'

const ENDPOINT = '/api/v1/model/endpoint'

@customElement('tb-model-settings')
export class ModelSettings extends LitElement {
  static override styles = sectionStyles

  @state() private endpoint?: ModelEndpoint
  private prompt = createPrompt(this)
  private form = createSubmission(this, (fields, form) => this.saveAndTest(fields, form))
  private loading = new Task(this, {
    args: () => [],
    task: async () => {
      this.endpoint = await api.get<ModelEndpoint>(ENDPOINT)
    },
  })

  private async saveAndTest(fields: FormData, form: HTMLFormElement) {
    const change = {
      baseUrl: textOf(fields, 'baseUrl'),
      model: textOf(fields, 'model'),
      key: textOf(fields, 'key').trim() || undefined,
    }
    const names = { baseUrl: strings.baseUrl, model: strings.model }
    const saved = await sendEdit({ start: this.endpoint ?? {}, change, names }, (was) =>
      api.put<ModelEndpoint>(ENDPOINT, { ...change, was }),
    )
    form.reset()
    if (!saved) return this.loading.run()
    this.endpoint = saved
    await api.post('/api/v1/model/test').catch((error: unknown) => {
      throw new Error(strings.testFailed(explain(error)))
    })
    toast(strings.works)
  }

  private confirmRemoval = () =>
    this.prompt.confirm(strings.remove, strings.removeText, strings.remove, async () => {
      await api.delete(ENDPOINT)
      this.form.clear()
      await this.loading.run()
    })

  private fields({ baseUrl, model, hasKey }: ModelEndpoint) {
    const remove = html`<button type="button" class="ghost" @click=${this.confirmRemoval}>
      ${strings.remove}
    </button>`
    return html`<form class="stack" @submit=${this.form.submit}>
      <p class="notice">${strings.sent}</p>
      <label class="field"
        >${strings.baseUrl}
        <input
          name="baseUrl"
          type="url"
          required
          placeholder="https://llm.example.com/v1"
          value=${baseUrl}
        />
      </label>
      <label class="field"
        >${strings.model}
        <input name="model" required maxlength="200" autocomplete="off" value=${model} />
      </label>
      <label class="field"
        >${strings.key}
        <input name="key" type="password" autocomplete="new-password" />
        <span class="hint">${hasKey ? strings.keptKeyHint : strings.keyHint}</span>
      </label>
      ${this.form.notice()}
      <div class="row">${this.form.button(strings.save)} ${baseUrl ? remove : nothing}</div>
    </form>`
  }

  override render() {
    const content = this.loading.render({
      pending: loadingState,
      complete: () => this.endpoint && this.fields(this.endpoint),
      error: (error) => errorState(error, () => this.loading.run()),
    })
    return [section(strings.title, strings.text, content), this.prompt.render()]
  }
}
