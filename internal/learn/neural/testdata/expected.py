"""Writes expected.jsonl with the model's own library, sentence-transformers.

Usage: python expected.py MODEL > expected.jsonl
MODEL is the name on the hub, or a folder with all of its files.
"""

import base64
import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = {
    "English": "Always run the linter before you commit, and don't push to main.",
    "German": "Bitte keine überflüssigen Kommentare; die Straße heißt größer.",
    "Vietnamese": "Đừng sửa các tệp được tạo tự động.",
    "Cyrillic": "Всегда запускай тесты перед коммитом и не трогай ёмкие файлы.",
    "Greek": "Μην αλλάζεις ποτέ τα αρχεία ρυθμίσεων.",
    "Chinese": "提交之前请先运行测试，不要修改生成的文件。",
    "Japanese": "コミットの前に必ずﾃｽﾄを実行してください。ｶﾞｲﾄﾞも読んで。",
    "Hangul": "커밋하기 전에 항상 테스트를 실행해 주세요.",
    "Hangul in parts": "\u1112\u1161\u11ab\u1100\u1173\u11af \u1105\u1169 써 주세요",
    "Arabic": "شغِّل الاختبارات دائمًا قبل الدفع، ولا تحذف الملفات.",
    "Hebrew": "תמיד תריץ את הבדיקות לפני השמירה.",
    "Devanagari": "कमिट करने से पहले हमेशा परीक्षण चलाएँ, फ़ाइलें न हटाएँ।",
    "Thai": "กรุณารันการทดสอบก่อนทำการคอมมิตทุกครั้ง",
    "emoji": "ship it 🚀🎉 but no 👩‍👩‍👧 or 👍🏽 or ❤️ or 🇳🇴 in commits 🫠🫠",
    "code": 'if err := load(ctx, "a/b.go"); err != nil {\n\treturn fmt.Errorf("%w", err)\r\n}',
    "compatibility forms": "Ｕｓｅ ﬁve ½ ㎏ … x² ™ ① Ａ\u0301 ª\u0301",
    "combining marks": "cafe\u0301 nai\u0308ve a\u0323\u0302 Z\u0351\u036b\u0343",
    "odd spaces": "  a\u00a0b\u200bc\u3000d\u2028e\ufefff\x01g\x00h\x85i ▁j▁▁k▁ ",
    "markers": "strike <s>this</s> and <mask> or<pad><unk> ＜s＞",
    "unknown characters": "𓀀𓀁 a𓀂b \U000e0041",
    "empty": "",
    "one word": "no",
    "over the limit": " ".join(f"Step {n}: keep the module small." for n in range(60)),
    "one long word": "0a1B2c3D" * 200,
}

model = SentenceTransformer(sys.argv[1], device="cpu")
for name, text in TEXTS.items():
    vector = model.encode(text, normalize_embeddings=True)
    row = {
        "name": name,
        "text": text,
        "ids": model.tokenizer(text, truncation=True, max_length=model.max_seq_length)["input_ids"],
        "vector": base64.b64encode(vector.astype("<f4").tobytes()).decode(),
    }
    print(json.dumps(row, ensure_ascii=False, separators=(",", ":")))
