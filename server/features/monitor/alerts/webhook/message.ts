import type { Incident, Symptom } from '../../../../contract/alerts.js'
import type { Language } from '../../../../contract/monitor.js'

const WORD_JOINER = '\u2060'

const percent = (share: number) =>
  share.toLocaleString('en', { style: 'percent', maximumFractionDigits: 1 })

const WORDS = {
  en: {
    title: (project: string, id: number) => `Tellback incident ${id} in ${project}`,
    allTraffic: 'all traffic',
    change: ({ metric, rate, usualRate }: Symptom, where: string) =>
      `${metric} is ${percent(rate)} in ${where}, and is usually ${percent(usualRate)}.`,
    test: (project: string) => `This is a test of Tellback's alerts for ${project}.`,
  },
  zh: {
    title: (project: string, id: number) => `Tellback 事件 ${id}（${project}）`,
    allTraffic: '全部流量',
    change: ({ metric, rate, usualRate }: Symptom, where: string) =>
      `${where} 中 ${metric} 为 ${percent(rate)}，平时为 ${percent(usualRate)}。`,
    test: (project: string) => `这是 ${project} 的 Tellback 告警测试。`,
  },
}

/**
 * Slack reads three characters as markup. Chat servers that copy its format also find mentions and
 * links in plain words, which an invisible character breaks up.
 */
function asChatText(line: string): string {
  return line
    .replaceAll(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll(/@|:(?=\/\/)|\](?=\()|\.(?=[a-z])/gi, `$&${WORD_JOINER}`)
}

export interface Sender {
  project: { id: number; name: string }
  language: Language
  /** The console's origin, if the operator has given it. */
  publicUrl?: string
}

function chatFields(lines: string[], { publicUrl, project }: Sender) {
  const link = publicUrl ? [`${publicUrl}/monitor/alerts?project=${project.id}`] : []
  return { text: [...lines.map(asChatText), ...link].join('\n'), mrkdwn: false }
}

export function incidentMessage(incident: Incident, sender: Sender) {
  const { project, language } = sender
  const words = WORDS[language]
  const changes = incident.symptoms.map((symptom) => {
    const values = Object.entries(symptom.segments).map(([name, value]) => `${name} = ${value}`)
    return words.change(symptom, values.join(', ') || words.allTraffic)
  })
  const title = words.title(project.name, incident.id)
  return {
    type: 'incident.opened',
    timestamp: incident.openedAt,
    ...chatFields([title, ...changes.toSpliced(1, 0, incident.explanation.sentence)], sender),
    data: { project, incident },
  }
}

export function testMessage(now: Date, sender: Sender) {
  const { project, language } = sender
  return {
    type: 'webhook.test',
    timestamp: now.toISOString(),
    ...chatFields([WORDS[language].test(project.name)], sender),
    data: { project },
  }
}
