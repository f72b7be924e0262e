import { css, html, LitElement } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import {
  ATTACHMENT_ID,
  LARGEST_ATTACHMENT_MIB,
  REFERENCE,
  referencesIn,
} from '../../../server/contract/attachments.js'
import { downloadUrl } from '../../platform/api.js'
import { defineStrings } from '../../platform/i18n.js'
import { sharedStyles } from '../../ui/styles.js'
import { textNodesOf } from './rendered-text.js'

type Names = Record<string, string>

const strings = defineStrings({
  en: {
    kinds: { image: 'Image', audio: 'Audio', file: 'File' } as Names,
    missing: {
      'too-large': `over ${LARGEST_ATTACHMENT_MIB} MiB, so not kept`,
      'not-kept': 'not kept',
      unsupported: 'of a type that is not kept',
    } as Names,
    failed: 'could not be loaded',
    retry: 'Try again',
    open: 'Open at full size',
  },
  zh: {
    kinds: { image: '图片', audio: '音频', file: '文件' },
    missing: {
      'too-large': `超过 ${LARGEST_ATTACHMENT_MIB} MiB，未保存`,
      'not-kept': '未保存',
      unsupported: '类型不受支持，未保存',
    },
    failed: '无法加载',
    retry: '重试',
    open: '查看原图',
  },
})

/** Shows what a reference names. Its address is always this server's. */
@customElement('tb-attachment')
export class AttachmentView extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: block;
        margin-block: 4px;
        white-space: normal;
      }
      a,
      img,
      audio {
        display: block;
        width: fit-content;
        max-width: 100%;
      }
      img {
        width: auto;
        min-width: 32px;
        min-height: 32px;
        max-height: 320px;
        object-fit: contain;
        border: 1px solid var(--border);
        border-radius: 6px;
      }
      audio {
        width: 320px;
        height: 36px;
      }
    `,
  ]

  @property() reference = ''
  @state() private failed?: string

  override render() {
    const [, kind = 'file', id = ''] = REFERENCE.exec(this.reference) ?? []
    const name = strings.kinds[kind]
    if (!ATTACHMENT_ID.test(id))
      return html`<span class="chip">${name} · ${strings.missing[id]}</span>`
    if (this.failed === id) {
      return html`<span class="chip">${name} · ${strings.failed}</span>
        <button class="ghost" @click=${() => (this.failed = undefined)}>${strings.retry}</button>`
    }
    const address = downloadUrl(`/api/v1/attachments/${id}`)
    const fail = () => (this.failed = id)
    if (kind === 'audio') {
      return html`<audio
        controls
        preload="metadata"
        aria-label=${name}
        src=${address}
        @error=${fail}
      ></audio>`
    }
    return html`<a href=${address} target="_blank" title=${strings.open}>
      <img src=${address} alt=${name} loading="lazy" @error=${fail} />
    </a>`
  }
}

/** The reference stays as the element's hidden content, so highlights still find their places. */
export function drawAttachments(root: Node): void {
  for (let node of textNodesOf(root)) {
    for (let found; (found = REFERENCE.exec(node.data));) {
      const reference = node.splitText(found.index)
      node = reference.splitText(found[0].length)
      // The attachment is a block, so the line break after it would leave an empty line.
      if (node.data.startsWith('\n')) node.deleteData(0, 1)
      const view = Object.assign(new AttachmentView(), { reference: found[0] })
      reference.replaceWith(view)
      view.append(reference)
    }
  }
}

/** For data, which is shown as it is, with its attachments below. */
export function attachmentsOf(text: string) {
  return [...new Set(referencesIn(text))].map(
    (reference) => html`<tb-attachment .reference=${reference}></tb-attachment>`,
  )
}

/** For a line that has no room for attachments. */
export function withAttachmentNames(text: string): string {
  return text.replace(
    new RegExp(REFERENCE, 'g'),
    (_all, kind: string) => `[${strings.kinds[kind]}]`,
  )
}
