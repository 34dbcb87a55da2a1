echo '{"answers": [{"id": "Q1", "verdict": "PASS", "reason": "A script says so.", "quotes": [{"file": "artifacts/step-1.stdout.txt", "text": "total: 42"}]}]}'
