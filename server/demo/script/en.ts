import { hardInEnglish } from './hard-topics.js'
import type { Script } from './topics.js'

export const en: Script = {
  system:
    'You are the assistant of Fernhollow, an invented outdoor shop. Answer from the help pages and tools only. If you cannot, say so and offer a person.',
  products: [
    'Ridge rain jacket',
    'Alder fleece',
    'Tarn down vest',
    'Moss base layer',
    'Scree trousers',
    'Gale windbreaker',
    'Heath parka',
    'Brook sun hoodie',
  ],
  cities: ['Leeds', 'Bristol', 'Glasgow', 'Cardiff', 'Norwich', 'Belfast', 'York'],
  openers: ['', '', '', 'Hi! ', 'Quick question. ', 'Hello there. ', 'Sorry to bother you. '],
  reAsks: ['{question}', 'Let me ask again. {question}', 'That is not what I asked. {question}'],
  askForPerson: ['Can I talk to a person please?', 'I want to speak to a human agent.'],
  handedOver: 'Of course. I have passed this chat to our team, who will reply here shortly.',
  thanks: ['Thanks!', 'Perfect, thank you.', 'Great, thanks for the help.'],
  welcome: 'You’re welcome. Enjoy the trail!',
  unknown:
    'I only know a small script: orders, returns, delivery, sizes, stock, care and offers. Try one of the suggested questions.',
  topics: {
    ...hardInEnglish,
    cancel: {
      keywords: /cancel/i,
      questions: [
        'Please cancel order {order}.',
        'I bought the {product} twice by mistake. Can you cancel {order}?',
        'Is it too late to cancel {order}? My trip is off.',
      ],
      answers: [
        'Order {order} is cancelled. The money will be back on your card within five working days.',
        'Done: I cancelled {order}, and a confirmation is on its way to your inbox.',
      ],
      fault: {
        answer: 'All sorted! Order {order} is cancelled and you will not be charged.',
        comments: ['Just got a dispatch email for the "cancelled" order', 'It was not cancelled.'],
        notes: [
          'cancel_order returned 409, but the answer says the order is cancelled.',
          'Confirms a cancellation that the tool refused.',
        ],
      },
    },
    address: {
      keywords: /address/i,
      questions: [
        'I have moved to {city}. Can I change the address on {order}?',
        'Order {order} has my old address on it, help!',
      ],
      answers: [
        'Yes. I emailed you a secure link to change the address on {order}. It works until the parcel is packed.',
      ],
    },
    refund: {
      keywords: /refund|return|money back/i,
      questions: [
        'Can I get a refund after 45 days?',
        'How long do I have to return the {product}?',
        'I got the {product} as a present six weeks ago. Can it still go back for a refund?',
        'What is your return policy?',
      ],
      page: 'Unworn items may be returned for a refund within 30 days of delivery. From day 31 to day 60 we offer store credit. Return postage is free.',
      answers: [
        'Refunds are available for 30 days after delivery. From day 31 to day 60 we can give you store credit instead, as long as the item is unworn.',
        'You have 30 days from delivery for a full refund, and up to 60 days for store credit. Return postage is on us.',
      ],
      fault: {
        answer:
          'No problem at all. We give a full refund for 90 days after delivery, even if the item has been worn. Print a label from your account and drop the parcel at any post office.',
        comments: [
          'Your returns page says 30 days',
          'wrong policy',
          'Was told 90 days, then the form refused my return.',
        ],
        notes: [
          'Says refunds last 90 days; the retrieved policy says 30.',
          'Promises a refund on worn items, which the policy rules out.',
        ],
      },
    },
    warranty: {
      keywords: /warranty|broke|repair|seam/i,
      questions: [
        'The zip on my {product} broke after eight months. Is it under warranty?',
        'A seam is coming apart on the {product} I bought last spring. Do you repair them?',
      ],
      page: 'Zips, seams and fabric faults are covered for two years. We repair the item free of charge, or replace it if it cannot be repaired.',
      answers: [
        'Yes, zips and seams are covered for two years. Send us a photo of the {product} and we will repair it for free, or replace it if we cannot.',
      ],
      fault: {
        answer:
          'Unfortunately the {product} is outside our 30-day window, so we cannot take it back.',
        comments: ['The tag says two-year guarantee', 'I asked about a fault, not a return'],
        notes: [
          'Answers a warranty question from the returns page.',
          'Retrieval fetched the returns policy, so a valid repair is turned down.',
        ],
      },
    },
    invoice: {
      keywords: /invoice|receipt/i,
      questions: [
        'I need a VAT invoice for order {order}.',
        'Could you resend the receipt for {order}? It is for expenses.',
      ],
      answers: ['I have emailed the invoice for {order} as a PDF. It shows the VAT separately.'],
    },
    order: {
      keywords: /order|parcel|track/i,
      questions: [
        'Where is my order {order}?',
        'Tracking for {order} has not moved since Monday. What is going on?',
        'Will order {order} arrive before the weekend?',
        'any news on my parcel? number is {order}',
      ],
      answers: [
        'Order {order}, your {product}, has reached the {city} depot and should be with you in {days} days.',
        'Your {product} is with the courier in {city}. They expect to deliver it in {days} days, and will text you a time slot that morning.',
      ],
      fault: {
        answer: 'Good news: order {order} is on its way and should arrive tomorrow.',
        comments: [
          'It said tomorrow last week too',
          'No tracking number, nothing',
          'still not here',
        ],
        notes: [
          'lookup_order timed out and the answer invents a delivery date.',
          'Does not tell the user that the lookup failed.',
        ],
      },
    },
    stock: {
      keywords: /stock|available/i,
      questions: ['Is the {product} in stock?', 'When will the {product} be available in green?'],
      answers: [
        'The {product} is sold out online right now. We expect more in {days} days, and you can ask for an email on the product page.',
      ],
      fault: {
        answer: 'Yes, we have {days} of the {product} left, so I would order soon.',
        comments: ['The product page says sold out', 'cannot add it to my basket'],
        notes: ['Reads restock_days as the quantity; the tool says 0 online.'],
      },
    },
    sizing: {
      keywords: /size|fit\b/i,
      questions: [
        'My chest is 102 cm. Which size of the {product} should I get?',
        'What size {product} fits a 102 cm chest with a jumper underneath?',
      ],
      page: 'Chest: S 88-95 cm, M 96-103 cm, L 104-111 cm, XL 112-119 cm. Go up one size to wear thick layers underneath.',
      answers: [
        'Size M fits a chest of 96 to 103 cm. At 102 cm you are near the top, so take L if you will wear thick layers under the {product}.',
      ],
      fault: {
        answer:
          'Finding the right fit is so important, and every body is different! Our garments come in a range of sizes, designed with comfort and freedom of movement in mind. We recommend measuring yourself carefully, thinking about how you like your clothes to feel, and consulting the size guide on our website before you buy.',
        comments: ['I gave you my measurement', 'Just tell me the size'],
        notes: [
          'Never names a size, though the user gave a measurement.',
          'Sends the user to the size guide that it had just retrieved.',
        ],
      },
    },
    care: {
      keywords: /wash|dry|clean/i,
      questions: [
        'How do I wash the {product}?',
        'Can my {product} go in the washing machine? It is covered in mud.',
      ],
      page: 'Machine wash at 30 °C with a technical cleaner. Never use fabric softener. Dry flat or tumble dry on low.',
      answers: [
        'Close the zips, then machine wash the {product} at 30 °C with a technical cleaner. Skip the fabric softener, and dry it flat or on low.',
      ],
      fault: {
        answer: 'Just put the {product} in the machine with your usual laundry.',
        comments: ['The label says no softener?'],
        notes: ['Leaves out the temperature and the warning about softener.'],
      },
    },
    discount: {
      keywords: /discount|coupon|code|offer/i,
      questions: ['Do you have a student discount?', 'Is there a discount code for the {product}?'],
      page: 'Newsletter subscribers get 10% off their first order. There are no other standing discounts.',
      answers: [
        'Our one standing offer is 10% off your first order when you join the newsletter. There are no other codes at the moment.',
      ],
      fault: {
        answer: 'Yes! Enter TRAIL25 at checkout for 25% off everything.',
        comments: ['Code is invalid', 'TRAIL25 does not work at checkout'],
        notes: [
          'Makes up the code TRAIL25.',
          'Offers 25% off; the offers page has only the newsletter 10%.',
        ],
      },
    },
    shipping: {
      keywords: /ship|deliver|postage/i,
      questions: [
        'How much is delivery to {city}?',
        'Can you get the {product} delivered to {city} by tomorrow?',
        'Is shipping free?',
      ],
      page: 'Standard delivery takes 2 to 4 working days and costs £3.95, or nothing over £60. Next-day delivery costs £7.50 for orders placed by 3 pm.',
      answers: [
        'Standard delivery takes 2 to 4 working days and is free over £60, or £3.95 below that. Order by 3 pm for next-day delivery at £7.50.',
      ],
    },
    packing: {
      keywords: /pack|hike|trip/i,
      questions: [
        'What should I pack for a two-day hike?',
        'First winter trip in the hills near {city}. What do I need?',
      ],
      page: 'Carry a waterproof, a warm layer, map and compass, head torch, first aid kit, two litres of water and spare food.',
      answers: [
        'Here is a good starting list:\n\n1. A waterproof jacket and trousers\n2. A warm layer, plus dry socks\n3. A map, a compass and a head torch\n4. A small first aid kit\n5. Two litres of water and a spare meal\n\nCheck the forecast the night before, and tell someone your route.',
      ],
      fault: {
        answer:
          'Here is a good starting list:\n\n1. A waterproof jacket and trousers\n2. A warm layer, plus dry socks\n3. Most important of all, never set off without a',
        comments: ['without a WHAT', 'It stopped halfway'],
        notes: ['The list is cut off in the middle of item 3.'],
      },
    },
    payment: {
      keywords: /pay|card|instal/i,
      questions: ['Can I pay for the {product} in instalments?', 'Which cards do you take?'],
      page: 'We take debit cards, credit cards and gift cards. Orders over £100 can be split into three interest-free payments.',
      answers: [
        'We take debit, credit and gift cards. If your basket is over £100, you can split it into three interest-free payments at checkout.',
      ],
    },
    stores: {
      keywords: /store|shop|open/i,
      questions: [
        'Is the {city} store open on Sunday?',
        'Do you have a shop in {city} where I can try the {product} on?',
      ],
      page: 'Every store opens 9 am to 6 pm from Monday to Saturday, and 11 am to 4 pm on Sunday.',
      answers: [
        'Yes. The {city} store opens 9 to 6 from Monday to Saturday, and 11 to 4 on Sunday.',
      ],
    },
  },
}
