import { formatNumber } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'

export const strings = defineStrings({
  en: {
    check: 'Install check',
    checkText: 'Click a thumb in your page. This turns green when the vote has joined its trace.',
    states: {
      no_events: 'Nothing has come from the widget yet',
      no_vote: 'The widget reaches the server, but nobody has voted',
      no_trace: 'A vote arrived, but its trace has not',
      joined: 'Votes are joining their traces',
    },
    advice: {
      no_events: "Check that the page loads widget.js, and look in the browser's console.",
      no_vote: 'Click a thumb under an answer.',
      no_trace: 'Send the trace from your backend with the id that the widget has.',
      joined: '',
    },
    noTraceEver:
      "No trace has ever come. If your backend sends them, its secret key is likely missing or wrong: the server's log says why a request was refused.",
    allow: 'Allow',
    allowNamed: (origin: string) => `Allow ${origin}`,
    allowText: 'Pages at this origin will be able to send feedback. Allow it only if it is yours.',
    fromBrowser: 'The page reported this trace. One from your backend would add steps and prompts.',
    voteId: 'Trace id of the vote',
    latestId: 'Latest trace received',
    noTraces: 'none',
    withoutConversation: (share: string, counted: number) =>
      `Traces with no conversation id: ${share} of the latest ${formatNumber(counted)}.`,
    whyConversation: 'Without one, turns cannot be read together.',
    refusals: {
      unknown_key: 'Refused, because this site sent a public key that does not exist:',
      origin_not_allowed: 'Refused, because this origin is not allowed:',
      rate_limited: 'Refused by the rate limit:',
      invalid_event: 'An event was rejected:',
      token_required: 'An event had no token:',
      bad_token: 'An event could not be verified:',
    },
    tokens: 'Verified feedback',
    tokensText: 'Your backend signs a token for each trace, so that nobody can invent feedback.',
    requireToken: 'Refuse events that have no valid token',
    showSecret: 'Show the signing secret',
    replaceSecret: 'Replace the secret',
    replaceWarning: 'Tokens signed with the current secret stop working at once.',
  },
  zh: {
    check: '安装检查',
    checkText: '在你的页面里点一次赞或踩。投票与追踪关联后，这里会变绿。',
    states: {
      no_events: '尚未收到组件的任何事件',
      no_vote: '组件已连上服务器，但还没有人投票',
      no_trace: '已收到投票，但对应的追踪还没到',
      joined: '投票已与追踪关联',
    },
    advice: {
      no_events: '请确认页面已加载 widget.js，并查看浏览器控制台。',
      no_vote: '请在某个回答下点一次赞或踩。',
      no_trace: '请从后端发送追踪，ID 须与组件上的一致。',
      joined: '',
    },
    noTraceEver:
      '还从未收到过追踪。如果后端已在发送，多半是密钥缺失或有误：服务器日志会写明请求被拒的原因。',
    allow: '允许',
    allowNamed: (origin) => `允许 ${origin}`,
    allowText: '该来源的页面将可以发送反馈。请只允许你自己的站点。',
    fromBrowser: '这条追踪由页面上报。改由后端发送，还能看到步骤和提示词。',
    voteId: '投票的追踪 ID',
    latestId: '最近收到的追踪',
    noTraces: '无',
    withoutConversation: (share, counted) =>
      `最近 ${formatNumber(counted)} 条追踪中，${share} 没有对话 ID。`,
    whyConversation: '没有对话 ID，各轮就无法连起来阅读。',
    refusals: {
      unknown_key: '已拒绝，该站点使用的公钥不存在：',
      origin_not_allowed: '已拒绝，该来源未获允许：',
      rate_limited: '已因限流而拒绝：',
      invalid_event: '有事件被拒绝：',
      token_required: '有事件缺少令牌：',
      bad_token: '有事件无法验证：',
    },
    tokens: '已验证的反馈',
    tokensText: '由你的后端为每条追踪签发令牌，他人就无法伪造反馈。',
    requireToken: '拒绝没有有效令牌的事件',
    showSecret: '显示签名密钥',
    replaceSecret: '更换密钥',
    replaceWarning: '用当前密钥签发的令牌会立即失效。',
  },
})
