import { formatNumber } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'

export const connecting = defineStrings({
  en: {
    title: 'Connection',
    text: 'Read traces from Langfuse, and send feedback, labels and datasets back to it.',
    baseUrl: 'Langfuse address',
    publicKey: 'Public key',
    secretKey: 'Secret key',
    keyHint:
      'Both keys are in your Langfuse project’s settings. The secret key is stored encrypted.',
    connect: 'Test and connect',
    connected: (generation: string) => `Connected to Langfuse ${generation}`,
    change: 'Change keys',
    cancel: 'Cancel',
    disconnect: 'Disconnect',
    disconnectText:
      'The keys are deleted, and nothing that is waiting is sent. What has already been exchanged stays on both sides.',
  },
  zh: {
    title: '连接',
    text: '从 Langfuse 读取追踪，并把反馈、标注和数据集发回。',
    baseUrl: 'Langfuse 地址',
    publicKey: '公钥',
    secretKey: '私钥',
    keyHint: '两个密钥都在 Langfuse 的项目设置中。私钥会加密保存。',
    connect: '测试并连接',
    connected: (generation) => `已连接到 Langfuse ${generation}`,
    change: '更换密钥',
    cancel: '取消',
    disconnect: '断开连接',
    disconnectText: '密钥将被删除，等待中的内容不再发送。已同步的内容在两边都会保留。',
  },
})

export const exchange = defineStrings({
  en: {
    title: 'What is exchanged',
    text: 'A trace that gets feedback is always fetched, with its conversation.',
    incoming: 'From Langfuse',
    outgoing: 'To Langfuse, as scores',
    follow: 'Every new trace',
    importScores: 'Scores, annotations and corrections',
    sendVotes: 'Users’ votes',
    sendLabels: 'Verdicts, categories and corrections',
    sendSignals: 'Implicit signals, such as regenerating an answer',
    samplePerDay: 'Traces sampled a day',
    sampleHint: 'Fetched whatever their feedback, for the random lane.',
    requestsPerMinute: 'Requests a minute, at most',
    rateHint: 'Langfuse Cloud’s free plan allows 30.',
    save: 'Save',
    saved: 'Saved.',
  },
  zh: {
    title: '同步内容',
    text: '收到反馈的追踪及其对话总是会被获取。',
    incoming: '从 Langfuse 获取',
    outgoing: '作为评分发送到 Langfuse',
    follow: '所有新追踪',
    importScores: '评分、标注和修正',
    sendVotes: '用户的投票',
    sendLabels: '结论、类别和修正',
    sendSignals: '隐式信号，例如重新生成回答',
    samplePerDay: '每天抽样的追踪数',
    sampleHint: '无论有无反馈都会获取，用于随机抽样。',
    requestsPerMinute: '每分钟最多请求数',
    rateHint: 'Langfuse Cloud 免费版允许 30 次。',
    save: '保存',
    saved: '已保存。',
  },
})

export const imports = defineStrings({
  en: {
    title: 'Bring in once',
    text: 'Both run in the background, within the limit on requests.',
    days: 'Days of past traces',
    backfill: 'Fetch traces',
    dataset: 'Name of a Langfuse dataset',
    importDataset: 'Import dataset',
    started: 'Started. Its requests show under Outbox.',
  },
  zh: {
    title: '一次性导入',
    text: '两者都在后台进行，不超过请求上限。',
    days: '获取过去多少天的追踪',
    backfill: '获取追踪',
    dataset: 'Langfuse 数据集名称',
    importDataset: '导入数据集',
    started: '已开始，相关请求显示在“发件箱”中。',
  },
})

export const outbox = defineStrings({
  en: {
    title: 'Outbox',
    text: 'Requests wait here while Langfuse is busy or down.',
    empty: 'Nothing is waiting, and nothing has failed.',
    counts: (waiting: string, failed: string) => `${waiting} waiting, ${failed} failed`,
    failed: 'Failed',
    retrying: 'Retrying',
    attempts: (count: number) => `Attempts: ${formatNumber(count)}`,
    retry: 'Retry now',
  },
  zh: {
    title: '发件箱',
    text: 'Langfuse 繁忙或不可用时，请求在这里等待。',
    empty: '没有等待中或失败的请求。',
    counts: (waiting, failed) => `${waiting} 个等待中，${failed} 个失败`,
    failed: '失败',
    retrying: '重试中',
    attempts: (count) => `已尝试 ${formatNumber(count)} 次`,
    retry: '立即重试',
  },
})
