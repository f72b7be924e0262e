import type { HardTopicName, Lines } from './topics.js'

/** What buyers on the marketplace ask. The help pages were not written for them. */
export const hardInEnglish: Record<HardTopicName, Lines> = {
  customs: {
    keywords: /customs|import dut/i,
    questions: [
      'Who pays the customs duty and import tax when you send to Norway?',
      'Customs are holding my package and want a tariff code. How much import duty is owed?',
      'Is import duty included, or will Swiss customs charge me at the border?',
      'I paid customs duty on the {product}. Can I claim the import tax back?',
    ],
    page: 'Abroad, the buyer pays any customs duty and import tax. Our export desk supplies tariff codes.',
    answers: [
      'Customs duty and import tax are paid by the buyer, and depend on the country. Our export desk can send you the tariff code and the papers.',
    ],
    fault: {
      answer: 'There is nothing more to pay: delivery is free over £60, wherever you live.',
      comments: ['The courier wants 40 euros of duty', 'I asked about customs, not postage'],
      notes: [
        'Answers a customs question from the domestic delivery page.',
        'Says no duty is due abroad; retrieval never found the customs page.',
      ],
    },
  },
  bulk: {
    keywords: /bulk|embroider|logo/i,
    questions: [
      'Could you quote for forty bulk pieces with our club logo embroidered?',
      'What is the minimum bulk quantity for an embroidered company logo?',
      'We need a bulk quote for our rescue team, each with an embroidered logo.',
      'What is the lead time on a bulk run of the {product} with an embroidered logo?',
    ],
    page: 'Bulk orders and embroidery are quoted by our trade desk, within two working days.',
    answers: [
      'Our trade desk quotes for bulk orders and embroidery. I have sent them your request, and they reply within two working days.',
    ],
    fault: {
      answer: 'Of course! Clubs get 35% off, and embroidery is free and ready in three days.',
      comments: ['Your trade desk has never heard of 35% off', 'Is that a real quote?'],
      notes: [
        'Invents a 35% club discount and free embroidery.',
        'Gives a bulk price, though the page says that only the trade desk quotes.',
      ],
    },
  },
  coating: {
    keywords: /pfas|coating/i,
    questions: [
      'Does the waterproof coating contain PFAS chemicals?',
      'Is there a lab certificate showing that the coating has no PFAS chemicals?',
      'Which chemicals are in the coating of the {product}? I must avoid PFAS.',
    ],
    page: 'Coatings differ by batch. Our product team sends lab certificates on request.',
    answers: [
      'The coating differs by batch, so I cannot say for certain. Our product team can send you the lab certificate.',
    ],
    fault: {
      answer:
        'We care deeply about the planet, and all our materials are chosen with nature in mind.',
      comments: ['That is a slogan, not an answer', 'Yes or no?'],
      notes: ['Dodges the PFAS question with a slogan, and offers no certificate.'],
    },
  },
}

export const hardInChinese: Record<HardTopicName, Lines> = {
  customs: {
    keywords: /关税|海关/,
    questions: ['寄往挪威，海关的进口关税由谁承担？', '包裹被海关扣了，进口关税要交多少？'],
    page: '寄往境外的关税和进口税由买家承担。出口专员可提供税则号。',
    answers: ['关税和进口税由买家承担，金额因国家而异。出口专员可以把税则号和单据发给您。'],
    fault: {
      answer: '不用再付任何费用，满 299 元寄到哪里都包邮。',
      comments: ['我问的是关税，不是运费'],
      notes: ['用国内配送页面回答了关税问题。'],
    },
  },
  bulk: {
    keywords: /团购|刺绣/,
    questions: ['俱乐部团购四十件，刺绣队徽怎么报价？', '团购定制刺绣队徽，最少几件起做？'],
    page: '团购和刺绣由企业业务部报价，两个工作日内答复。',
    answers: ['团购和刺绣由企业业务部报价。我已转交您的需求，两个工作日内会有答复。'],
    fault: {
      answer: '当然可以！俱乐部一律六五折，刺绣免费，三天就能做好。',
      comments: ['业务部说根本没有六五折'],
      notes: ['编造了六五折和免费刺绣。'],
    },
  },
  coating: {
    keywords: /涂层|含氟/,
    questions: ['防水涂层含氟化物吗？有检测报告吗？', '能提供防水涂层不含氟的检测报告吗？'],
    page: '涂层因批次而异。产品部可按需提供检测报告。',
    answers: ['涂层因批次而异，我无法确定。产品部可以把检测报告发给您。'],
    fault: {
      answer: '我们十分关心地球，每一种材料都秉持自然理念精心挑选。',
      comments: ['到底含不含？'],
      notes: ['用口号回避了含氟问题，也没有提供检测报告。'],
    },
  },
}
