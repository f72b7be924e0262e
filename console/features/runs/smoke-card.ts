import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { SmokeProposal } from '../../../server/contract/stored-runs.js'
import { api, messageOf, withQuery } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { sharedStyles } from '../../ui/styles.js'
import { createSubmission, textOf } from '../access/submission.js'
import { RUNS } from './run-facts.js'
import { strings } from './strings.js'

/** Shows nothing until there are cases to propose. */
@customElement('tb-smoke-card')
export class SmokeCard extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: contents;
      }
      .card {
        padding-block: 10px;
      }
    `,
  ]

  @property({ type: Number }) run = 0

  private readonly proposal = new Task(this, {
    args: () => [this.run],
    task: ([run], { signal }) => api.get<SmokeProposal>(`${RUNS}/${run}/smoke`, {}, { signal }),
  })

  private readonly making = createSubmission(this, async (fields) => {
    await api.post(`${RUNS}/${this.run}/smoke`, { name: textOf(fields, 'name') })
    await this.proposal.run()
  })

  private renderProposal({ runs, cases, name, exists }: SmokeProposal) {
    const address = withQuery('/datasets', { dataset: name })
    return html`<form class="card row wrap" @submit=${this.making.submit}>
      <h3>${strings.smoke}</h3>
      <span class="muted spacer">${strings.smokeText(cases, runs)}</span>
      <input type="hidden" name="name" value=${name} />
      ${this.making.notice()}
      ${exists ? html`<a class="button" href=${address}>${strings.openSmoke(name)}</a>` : nothing}
      ${!exists && hasRole('lead') ? this.making.button(strings.makeSmoke, '') : nothing}
    </form>`
  }

  override render() {
    return this.proposal.render({
      complete: (proposal) => (proposal.cases > 0 ? this.renderProposal(proposal) : nothing),
      error: (error) => html`<p class="notice danger">${strings.smoke}: ${messageOf(error)}</p>`,
    })
  }
}
