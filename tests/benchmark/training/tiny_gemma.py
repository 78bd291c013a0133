"""A random Gemma-4 of a few thousand weights."""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import (
    AutoProcessor,
    Gemma4Config,
    Gemma4ForConditionalGeneration,
    Gemma4Processor,
    PreTrainedConfig,
    PreTrainedTokenizerFast,
    ProcessorMixin,
)
from transformers.models.gemma4.image_processing_pil_gemma4 import Gemma4ImageProcessorPil

MARKS = {
    name: f"<{name}>" for name in ("image_token", "boi_token", "eoi_token", "audio_token", "boa_token", "eoa_token")
}
TEMPLATE = (
    "{% for message in messages %}{{ message.role }}:{% for part in message.content %}"
    "{{ '<image_token>' if part.type == 'image' else part.text }}{% endfor %}<eos>{% endfor %}"
    "{% if add_generation_prompt %}assistant:{% endif %}"
)


class StillGemma4Processor(Gemma4Processor):
    """The stock one also takes video, for which it needs torchvision."""

    def __init__(self, image_processor, tokenizer, chat_template=None, **options):
        for name in [*MARKS, "image_token_id", "audio_token_id"]:
            setattr(self, name, getattr(tokenizer, name))
        ProcessorMixin.__init__(self, image_processor=image_processor, tokenizer=tokenizer, chat_template=chat_template)


class StillGemma4Config(PreTrainedConfig):
    model_type = "still_gemma4"


AutoProcessor.register(StillGemma4Config, StillGemma4Processor)


def save_tiny_gemma(folder):
    vocabulary = ["<pad>", "<eos>", "<bos>", *MARKS.values(), *sorted(pre_tokenizers.ByteLevel.alphabet())]
    bytewise = Tokenizer(models.BPE({token: index for index, token in enumerate(vocabulary)}, []))
    bytewise.pre_tokenizer, bytewise.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=bytewise, pad_token="<pad>", eos_token="<eos>", bos_token="<bos>", extra_special_tokens=MARKS
    )
    images = Gemma4ImageProcessorPil(max_soft_tokens=70, patch_size=2)
    StillGemma4Processor(images, tokenizer, TEMPLATE).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1, "num_key_value_heads": 1}
    text = {
        "vocab_size": len(tokenizer),
        "vocab_size_per_layer_input": len(tokenizer),
        "hidden_size_per_layer_input": 4,
    }
    config = Gemma4Config(
        text_config={**sizes, **text, "num_hidden_layers": 2, "head_dim": 16, "global_head_dim": 16},
        vision_config={
            **sizes,
            "num_hidden_layers": 1,
            "head_dim": 16,
            "patch_size": 2,
            "position_embedding_size": 128,
        },
        image_token_id=tokenizer.image_token_id,
    )
    torch.manual_seed(0)
    torch.set_num_threads(1)  # At this size, threads only wait for each other.
    Gemma4ForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)
