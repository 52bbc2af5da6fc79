place: 10
title: In Korean
about: An advert has to name two features in 40 characters, and code checks that it does.
question: 새 무선 헤드폰의 광고 문구를 한 문장으로, 40자 이내로 써 주세요. "배터리"와 "소음"이라는 단어를 꼭 넣어 주세요.
recipe:
  critics: [checks]
  checks: {max_chars: 40, include: [배터리, 소음]}
  max_iterations: 4
  polish: false
