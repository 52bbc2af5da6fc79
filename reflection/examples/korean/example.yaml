place: 10
title: In Korean
about: The answer gives Busan as the capital of South Korea.
question: 대한민국의 수도는 어디인가요?
draft: 대한민국의 수도는 부산입니다.
recipe:
  critics: [critique]
