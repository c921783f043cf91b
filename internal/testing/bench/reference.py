"""Times onnxruntime on the sentence model, as the yardstick of the neural suite.

Usage: reference.py MODEL_DIR THREADS < texts.json
Prints JSON: the seconds spent tokenizing and embedding, and the first text's vector.

The graph is built here from the same weights that stet reads, out of the fused
operators that onnxruntime's optimizer gives a BERT model.
"""

import json
import sys
import time

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer

BATCH = 32  # as in sentence-transformers, which also sorts by length


def build(config, weights):
    nodes, constants = [], []

    def node(op, *inputs, **attributes):
        names = []
        for value in inputs:
            if isinstance(value, np.ndarray):
                constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
                value = constants[-1].name
            names.append(value)
        nodes.append(helper.make_node(op, names, [f"node{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def fused(op, *inputs, **attributes):
        return node(op, *inputs, domain="com.microsoft", **attributes)

    def pair(name):
        return weights[name + ".weight"].T, weights[name + ".bias"]

    def output(name, x, skip):
        matrix, bias = pair(name + ".dense")
        return fused("SkipLayerNormalization", node("MatMul", x, matrix), skip, *pair(name + ".LayerNorm"), bias, epsilon=epsilon)

    epsilon = config["layer_norm_eps"]
    places = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    x = node("Add", node("Gather", weights["embeddings.word_embeddings.weight"], "ids"), node("Gather", places, "positions"))
    x = node("LayerNormalization", x, *pair("embeddings.LayerNorm"), epsilon=epsilon)
    for i in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{i}."
        matrices, biases = zip(*(pair(layer + "attention.self." + part) for part in ("query", "key", "value")))
        attended = fused("Attention", x, np.hstack(matrices), np.hstack(biases), "lengths", num_heads=config["num_attention_heads"])
        x = output(layer + "attention.output", attended, x)
        matrix, bias = pair(layer + "intermediate.dense")
        x = output(layer + "output", fused("BiasGelu", node("MatMul", x, matrix), bias), x)

    shapes = {"ids": ["texts", "tokens"], "positions": ["tokens"], "lengths": ["texts"]}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, shape) for name, shape in shapes.items()]
    graph = helper.make_graph(nodes, "bert", inputs, [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)], constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()


folder, texts = sys.argv[1], json.load(sys.stdin)
with open(f"{folder}/config.json") as file:
    model = build(json.load(file), load_file(f"{folder}/model.safetensors"))
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(sys.argv[2])
session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json").compile()

start, vectors = time.perf_counter(), {}
tokens = {text: tokenizer.encode(text).ids for text in texts}
queue = sorted(texts, key=lambda text: len(tokens[text]))
for first in range(0, len(queue), BATCH):
    batch = queue[first : first + BATCH]
    lengths = np.int32([len(tokens[text]) for text in batch])
    ids = np.int32([np.pad(tokens[text], (0, lengths[-1] - length)) for text, length in zip(batch, lengths)])
    (states,) = session.run(None, {"ids": ids, "positions": np.arange(lengths[-1], dtype=np.int32), "lengths": lengths})
    for text, state, length in zip(batch, states, lengths):
        mean = state[:length].mean(axis=0)
        vectors[text] = mean / np.linalg.norm(mean)
json.dump({"seconds": time.perf_counter() - start, "vector": vectors[texts[0]].tolist()}, sys.stdout)
