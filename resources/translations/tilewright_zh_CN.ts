<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>CommandLine</name>
    <message>
        <source>Copy as Command</source>
        <translation>复制为命令</translation>
    </message>
    <message>
        <source>Copied: %1</source>
        <translation>已复制：%1</translation>
    </message>
    <message>
        <source>Copy the command line that does the same.</source>
        <translation>复制效果相同的命令行。</translation>
    </message>
    <message>
        <source>tilewright %1, started at %2</source>
        <translation>tilewright %1，启动于 %2</translation>
    </message>
</context>
<context>
    <name>CurveScene</name>
    <message>
        <source>all</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>Checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>Best checkpoint</source>
        <translation>最佳检查点</translation>
    </message>
    <message>
        <source>Stage %1, step %2</source>
        <translation>阶段 %1，第 %2 步</translation>
    </message>
    <message>
        <source>validation %1</source>
        <translation>验证 %1</translation>
    </message>
    <message>
        <source>loss %1</source>
        <translation>损失 %1</translation>
    </message>
    <message>
        <source>Spike</source>
        <translation>尖峰</translation>
    </message>
    <message>
        <source>Not finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Loss by dataset</source>
        <translation>各数据集损失</translation>
    </message>
    <message>
        <source>Margin</source>
        <translation>奖励差</translation>
    </message>
    <message>
        <source>Accuracy</source>
        <translation>准确率</translation>
    </message>
    <message>
        <source>Gradient norm</source>
        <translation>梯度范数</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>Tokens per second</source>
        <translation>每秒 token 数</translation>
    </message>
    <message>
        <source>Share of the GPU&apos;s peak</source>
        <translation>GPU 峰值算力利用率</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Waiting for data</source>
        <translation>等待数据</translation>
    </message>
    <message>
        <source>not finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>%1%</source>
        <translation>%1%</translation>
    </message>
    <message>
        <source>%1 GiB</source>
        <translation>%1 GiB</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 ms</translation>
    </message>
</context>
<context>
    <name>Engine</name>
    <message>
        <source>Adapter</source>
        <translation>适配器</translation>
    </message>
    <message>
        <source>A PEFT LoRA folder or Hugging Face name to lay over the model, whatever base it names</source>
        <translation>加载到模型上的 PEFT LoRA 文件夹或 Hugging Face 名称，不论其声明的基座模型是哪个</translation>
    </message>
    <message>
        <source>Decoder&apos;s LoRA rank</source>
        <translation>解码器 LoRA 秩</translation>
    </message>
    <message>
        <source>Train adapters of this rank in place of the decoder&apos;s own weights; 0: none</source>
        <translation>训练此秩的适配器，而非解码器自身的权重；0：不使用</translation>
    </message>
    <message>
        <source>Encoder&apos;s LoRA rank</source>
        <translation>编码器 LoRA 秩</translation>
    </message>
    <message>
        <source>Train adapters of this rank in place of the encoder&apos;s own weights; 0: none</source>
        <translation>训练此秩的适配器，而非编码器自身的权重；0：不使用</translation>
    </message>
    <message>
        <source>LoRA alpha</source>
        <translation>LoRA alpha</translation>
    </message>
    <message>
        <source>A new adapter&apos;s output is scaled by alpha / rank; 0: twice the rank</source>
        <translation>新适配器的输出按 alpha / 秩 缩放；0：秩的两倍</translation>
    </message>
    <message>
        <source>LoRA dropout</source>
        <translation>LoRA dropout</translation>
    </message>
    <message>
        <source>The share of an adapter&apos;s inputs that is dropped while it trains</source>
        <translation>训练时适配器输入被随机置零的比例</translation>
    </message>
    <message>
        <source>4-bit base</source>
        <translation>4 比特基座</translation>
    </message>
    <message>
        <source>Hold the frozen matrices of the decoder&apos;s blocks, or of the encoder&apos;s too, in 4 bits (NF4)</source>
        <translation>以 4 比特（NF4）存放解码器各层的冻结矩阵，也可包括编码器的</translation>
    </message>
    <message>
        <source>Encoder&apos;s rate</source>
        <translation>编码器学习率</translation>
    </message>
    <message>
        <source>The encoder&apos;s own learning rate; 0: lr</source>
        <translation>编码器单独的学习率；0：同 lr</translation>
    </message>
    <message>
        <source>Projector&apos;s rate</source>
        <translation>投影层学习率</translation>
    </message>
    <message>
        <source>The projector&apos;s own learning rate; 0: lr</source>
        <translation>投影层单独的学习率；0：同 lr</translation>
    </message>
    <message>
        <source>Decoder&apos;s rate</source>
        <translation>解码器学习率</translation>
    </message>
    <message>
        <source>The decoder&apos;s own learning rate; 0: lr</source>
        <translation>解码器单独的学习率；0：同 lr</translation>
    </message>
    <message>
        <source>New decoder</source>
        <translation>新解码器</translation>
    </message>
    <message>
        <source>From this stage on, the encoder trained so far serves this decoder, through a fresh projector</source>
        <translation>从本阶段起，已训练的编码器通过全新的投影层接入此解码器</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>A model folder, a run, one of its checkpoints or a Hugging Face name</source>
        <translation>模型文件夹、训练任务、其某个检查点，或 Hugging Face 名称</translation>
    </message>
    <message>
        <source>Chat template</source>
        <translation>对话模板</translation>
    </message>
    <message>
        <source>A template&apos;s name or file; by default the model&apos;s own</source>
        <translation>模板的名称或文件；默认使用模型自带的模板</translation>
    </message>
    <message>
        <source>System text</source>
        <translation>系统提示词</translation>
    </message>
    <message>
        <source>For rows without a system turn; unset: the model&apos;s or the template&apos;s own; empty: none</source>
        <translation>用于没有系统轮次的行；未设置：用模型或模板自带的；留空：不使用</translation>
    </message>
    <message>
        <source>Supervised turns</source>
        <translation>受监督的轮次</translation>
    </message>
    <message>
        <source>Train on every assistant turn, or on the last only</source>
        <translation>训练所有助手轮次，或只训练最后一轮</translation>
    </message>
    <message>
        <source>Least tiles</source>
        <translation>最少图块数</translation>
    </message>
    <message>
        <source>tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>The smallest grid for an image</source>
        <translation>一张图片的最小网格</translation>
    </message>
    <message>
        <source>Most tiles</source>
        <translation>最多图块数</translation>
    </message>
    <message>
        <source>The grid&apos;s limit for one sample, shared by its images; thumbnails are extra</source>
        <translation>单个样本的网格上限，由其所有图片共用；缩略图另计</translation>
    </message>
    <message>
        <source>Thumbnail</source>
        <translation>缩略图</translation>
    </message>
    <message>
        <source>Add the whole image as one more tile where the grid has several</source>
        <translation>网格含多个图块时，把整张图片作为一个额外图块加入</translation>
    </message>
    <message>
        <source>Sample limit</source>
        <translation>样本长度上限</translation>
    </message>
    <message>
        <source>tokens</source>
        <translation>token</translation>
    </message>
    <message>
        <source>A longer sample loses trailing turns, then tiles, and then is excluded; 0: the pack&apos;s limit</source>
        <translation>超长样本先截去末尾轮次，再减少图块，仍超长则排除；0：同序列包上限</translation>
    </message>
    <message>
        <source>Tokens per pack</source>
        <translation>每包 token 数</translation>
    </message>
    <message>
        <source>A pack&apos;s token limit, image tokens included</source>
        <translation>序列包的 token 上限，含图像 token</translation>
    </message>
    <message>
        <source>Tiles per pack</source>
        <translation>每包图块数</translation>
    </message>
    <message>
        <source>A pack&apos;s tile limit, thumbnails included</source>
        <translation>序列包的图块上限，含缩略图</translation>
    </message>
    <message>
        <source>Packer</source>
        <translation>打包算法</translation>
    </message>
    <message>
        <source>Plan the whole epoch, or fill InternVL&apos;s streaming buffers</source>
        <translation>规划整个 epoch，或填充 InternVL 的流式缓冲区</translation>
    </message>
    <message>
        <source>Open packs</source>
        <translation>缓冲区数</translation>
    </message>
    <message>
        <source>packs</source>
        <translation>包</translation>
    </message>
    <message>
        <source>How many packs the internvl packer keeps open</source>
        <translation>internvl 打包算法同时填充的序列包数量</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>Decides the order, the augmentation and every other random draw</source>
        <translation>决定顺序、数据增强及其他所有随机抽样</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>线程数</translation>
    </message>
    <message>
        <source>How many CPU threads work at once; 0: one per core</source>
        <translation>同时工作的 CPU 线程数；0：每核一个</translation>
    </message>
    <message>
        <source>Cache folder</source>
        <translation>缓存文件夹</translation>
    </message>
    <message>
        <source>Where the datasets&apos; indexes are kept; by default in the user&apos;s cache folder</source>
        <translation>数据集索引的存放位置；默认在用户的缓存文件夹中</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>cpu, cuda or cuda:N; auto: the GPU if the machine has one</source>
        <translation>cpu、cuda 或 cuda:N；auto：有 GPU 则使用 GPU</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>The type that the model computes in; auto: bfloat16 where the device has it</source>
        <translation>模型计算所用的数据类型；auto：设备支持时使用 bfloat16</translation>
    </message>
    <message>
        <source>Recomputed blocks</source>
        <translation>重计算层数</translation>
    </message>
    <message>
        <source>blocks</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Blocks whose activations are computed again instead of kept; -1: as few as memory demands</source>
        <translation>不保留激活值而重新计算的层数；-1：在内存允许的前提下尽量少</translation>
    </message>
    <message>
        <source>Save every</source>
        <translation>保存间隔</translation>
    </message>
    <message>
        <source>steps</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Steps between checkpoints, beside the one at each stage&apos;s end; 0: every 30 minutes</source>
        <translation>检查点之间的步数，每个阶段结束时另存一次；0：每 30 分钟</translation>
    </message>
    <message>
        <source>Validation data</source>
        <translation>验证数据</translation>
    </message>
    <message>
        <source>A share of the rows to hold out, such as 0.05, or a data file</source>
        <translation>留出行的比例（如 0.05），或一个数据文件</translation>
    </message>
    <message>
        <source>Accept excluded rows</source>
        <translation>允许有排除行</translation>
    </message>
    <message>
        <source>Train even if more than 1% of a dataset&apos;s rows are excluded</source>
        <translation>即使某个数据集有超过 1% 的行被排除，也照常训练</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>The file with the dataset&apos;s rows</source>
        <translation>存放数据集各行的文件</translation>
    </message>
    <message>
        <source>Media folder</source>
        <translation>媒体文件夹</translation>
    </message>
    <message>
        <source>Where the rows&apos; image paths start; by default beside the rows, else in the working directory</source>
        <translation>各行图片路径的起点；默认为数据文件所在位置，其次为工作目录</translation>
    </message>
    <message>
        <source>Repeat</source>
        <translation>重复</translation>
    </message>
    <message>
        <source>times</source>
        <translation>次</translation>
    </message>
    <message>
        <source>Uses of each row in an epoch; a fraction takes a random share of the rows</source>
        <translation>每行在一个 epoch 中的使用次数；小数表示随机抽取相应比例的行</translation>
    </message>
    <message>
        <source>This dataset&apos;s own max_tiles; 0: the project&apos;s</source>
        <translation>此数据集单独的 max_tiles；0：同项目设置</translation>
    </message>
    <message>
        <source>JPEG augmentation</source>
        <translation>JPEG 增强</translation>
    </message>
    <message>
        <source>In training, compress each image at a random quality from 75 to 100</source>
        <translation>训练时以 75 到 100 之间的随机质量压缩每张图片</translation>
    </message>
    <message>
        <source>Train the encoder</source>
        <translation>训练编码器</translation>
    </message>
    <message>
        <source>Update the vision encoder</source>
        <translation>更新视觉编码器</translation>
    </message>
    <message>
        <source>Train the projector</source>
        <translation>训练投影层</translation>
    </message>
    <message>
        <source>Update the projector</source>
        <translation>更新投影层</translation>
    </message>
    <message>
        <source>Train the decoder</source>
        <translation>训练解码器</translation>
    </message>
    <message>
        <source>Update the decoder, with its embeddings and head</source>
        <translation>更新解码器，包括其嵌入层和输出头</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>The rate at the end of the warm-up, from which a cosine leads to 0</source>
        <translation>预热结束时的学习率，此后按余弦衰减到 0</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>权重衰减</translation>
    </message>
    <message>
        <source>AdamW&apos;s decay, on every trained tensor</source>
        <translation>AdamW 的权重衰减，作用于所有参与训练的张量</translation>
    </message>
    <message>
        <source>Drop path</source>
        <translation>随机深度</translation>
    </message>
    <message>
        <source>The chance of skipping a branch of the encoder&apos;s last block, while the encoder trains</source>
        <translation>训练编码器时，跳过其最后一层某个分支的概率（drop path）</translation>
    </message>
    <message>
        <source>Gradient clipping</source>
        <translation>梯度裁剪</translation>
    </message>
    <message>
        <source>The largest gradient norm; 0: no clipping</source>
        <translation>梯度范数的上限；0：不裁剪</translation>
    </message>
    <message>
        <source>Loss weighting</source>
        <translation>损失加权</translation>
    </message>
    <message>
        <source>Each of a sample&apos;s n supervised tokens weighs 1 (token), 1/n (sample) or 1/sqrt(n) (square)</source>
        <translation>样本的 n 个受监督 token 各自的权重为 1（token）、1/n（sample）或 1/sqrt(n)（square）</translation>
    </message>
    <message>
        <source>Length and batch</source>
        <translation>时长与批大小</translation>
    </message>
    <message>
        <source>Fit the steps, warm-up and batch that are left unset to the data, or take InternVL 2.5&apos;s</source>
        <translation>按数据量确定未设置的步数、预热和批大小，或采用 InternVL 2.5 的取值</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>The stage&apos;s length, over as many epochs as it takes; 0: as epochs gives</source>
        <translation>阶段的长度，需要多少个 epoch 就用多少；0：由 epochs 决定</translation>
    </message>
    <message>
        <source>Epochs</source>
        <translation>Epoch 数</translation>
    </message>
    <message>
        <source>epochs</source>
        <translation>epoch</translation>
    </message>
    <message>
        <source>Passes over the stage&apos;s data, unless steps is set</source>
        <translation>遍历本阶段数据的次数；设置了 steps 时不生效</translation>
    </message>
    <message>
        <source>Warm-up</source>
        <translation>预热</translation>
    </message>
    <message>
        <source>Steps over which the rate rises from 0; -1: 3% of the steps</source>
        <translation>学习率从 0 升至峰值所用的步数；-1：总步数的 3%</translation>
    </message>
    <message>
        <source>Packs per step</source>
        <translation>每步包数</translation>
    </message>
    <message>
        <source>The batch; 0: as many as give about 1,000 steps, from 1 to 512</source>
        <translation>批大小；0：使总步数约为 1,000，取值在 1 到 512 之间</translation>
    </message>
    <message>
        <source>Memory limit</source>
        <translation>内存上限</translation>
    </message>
    <message>
        <source>GB</source>
        <translation>GB</translation>
    </message>
    <message>
        <source>The most that the model may take on each device; 0: all that is free</source>
        <translation>模型在每个设备上最多可占用的内存；0：全部空闲内存</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>The share of an earlier stage&apos;s data that each epoch also takes, drawn anew each time</source>
        <translation>每个 epoch 额外取用较早阶段数据的比例，每次重新抽样</translation>
    </message>
    <message>
        <source>Replay from</source>
        <translation>回放来源</translation>
    </message>
    <message>
        <source>The earlier stage to replay; by default the one before; *: every dataset that this stage lacks</source>
        <translation>要回放的较早阶段；默认为上一阶段；*：本阶段未使用的所有数据集</translation>
    </message>
    <message>
        <source>Hold out by</source>
        <translation>留出分组字段</translation>
    </message>
    <message>
        <source>A field, such as patient or meta.source; rows with the same value stay on one side of a val share</source>
        <translation>一个字段，如 patient 或 meta.source；按 val 比例划分时，取值相同的行留在同一侧</translation>
    </message>
    <message>
        <source>PDF resolution</source>
        <translation>PDF 分辨率</translation>
    </message>
    <message>
        <source>dpi</source>
        <translation>dpi</translation>
    </message>
    <message>
        <source>The resolution at which a PDF&apos;s pages are drawn before they are tiled</source>
        <translation>PDF 页面在切块前的渲染分辨率</translation>
    </message>
    <message>
        <source>Least frames</source>
        <translation>最少帧数</translation>
    </message>
    <message>
        <source>frames</source>
        <translation>帧</translation>
    </message>
    <message>
        <source>A video&apos;s number of frames is drawn from this to max_frames</source>
        <translation>视频的帧数在此值与 max_frames 之间随机抽取</translation>
    </message>
    <message>
        <source>Most frames</source>
        <translation>最多帧数</translation>
    </message>
    <message>
        <source>The most frames of one video, each one tile; below min_frames it wins</source>
        <translation>单个视频的最多帧数，每帧一个图块；小于 min_frames 时以此值为准</translation>
    </message>
    <message>
        <source>Fetched media</source>
        <translation>已获取的媒体</translation>
    </message>
    <message>
        <source>Where `tilewright fetch` keeps what rows name by address; by default in the user&apos;s data folder</source>
        <translation>`tilewright fetch` 存放各行按网址引用的文件的位置；默认在用户的数据文件夹中</translation>
    </message>
    <message>
        <source>Bundled</source>
        <translation>已归集</translation>
    </message>
    <message>
        <source>Files that rows name by an absolute path or with .. are taken from their copies in the root&apos;s .elsewhere</source>
        <translation>各行以绝对路径或 .. 引用的文件，改从根目录下 .elsewhere 中的副本读取</translation>
    </message>
    <message>
        <source>Objective</source>
        <translation>训练目标</translation>
    </message>
    <message>
        <source>Predict the answers&apos; tokens, or learn from preference pairs by DPO or by InternVL&apos;s MPO</source>
        <translation>预测回答的 token，或通过 DPO 或 InternVL 的 MPO 从偏好对中学习</translation>
    </message>
    <message>
        <source>Beta</source>
        <translation>Beta</translation>
    </message>
    <message>
        <source>DPO and MPO: an answer&apos;s reward is this times its gain in log-probability; more stays nearer the start</source>
        <translation>DPO 和 MPO：回答的奖励等于此值乘以其对数概率的增量；越大越贴近初始模型</translation>
    </message>
    <message>
        <source>Preference loss</source>
        <translation>偏好损失</translation>
    </message>
    <message>
        <source>MPO: the weight of DPO&apos;s loss, which ranks a pair&apos;s answers</source>
        <translation>MPO：DPO 损失的权重，用于对一对回答排序</translation>
    </message>
    <message>
        <source>Quality loss</source>
        <translation>质量损失</translation>
    </message>
    <message>
        <source>MPO: the weight of BCO&apos;s loss, which judges each answer alone</source>
        <translation>MPO：BCO 损失的权重，用于单独评判每个回答</translation>
    </message>
    <message>
        <source>Generation loss</source>
        <translation>生成损失</translation>
    </message>
    <message>
        <source>MPO: the weight of the chosen answer&apos;s next-token loss</source>
        <translation>MPO：优选回答的下一 token 预测损失的权重</translation>
    </message>
    <message>
        <source>Reward shift</source>
        <translation>奖励偏移</translation>
    </message>
    <message>
        <source>MPO: the quality loss measures rewards from their mean over the earlier steps, not from 0</source>
        <translation>MPO：质量损失以此前各步奖励的均值为基准，而不是以 0 为基准</translation>
    </message>
    <message>
        <source>Validate every</source>
        <translation>验证间隔</translation>
    </message>
    <message>
        <source>Steps between validations, beside the one at each stage&apos;s end; 0: as often as 3% of the time allows</source>
        <translation>两次验证之间的步数，每个阶段结束时另验证一次；0：在 3% 的时间内尽量频繁</translation>
    </message>
    <message>
        <source>Validation rows</source>
        <translation>验证行数</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>About how many of the validation rows are scored during training, always the same; 0: all</source>
        <translation>训练期间参与评分的验证行的大致数量，每次都是同一批；0：全部</translation>
    </message>
    <message>
        <source>Sample every</source>
        <translation>示例间隔</translation>
    </message>
    <message>
        <source>Steps between sample generations; 0: as often as 1% of the time allows</source>
        <translation>两次生成示例之间的步数；0：在 1% 的时间内尽量频繁</translation>
    </message>
    <message>
        <source>Sample rows</source>
        <translation>示例行数</translation>
    </message>
    <message>
        <source>How many fixed rows the model answers as it trains, held-out ones if there are any; 0: none</source>
        <translation>模型在训练过程中回答的固定行数，优先使用留出行；0：不生成</translation>
    </message>
    <message>
        <source>Sample length</source>
        <translation>示例长度</translation>
    </message>
    <message>
        <source>The longest answer to a fixed row</source>
        <translation>对固定行的回答的最大长度</translation>
    </message>
    <message>
        <source>Keep the last</source>
        <translation>保留最近</translation>
    </message>
    <message>
        <source>checkpoints</source>
        <translation>个检查点</translation>
    </message>
    <message>
        <source>How many of the newest checkpoints stay, beside stage ends, the best and the parents of branches</source>
        <translation>保留多少个最新的检查点；阶段终点、最佳检查点和分支起点另行保留</translation>
    </message>
    <message>
        <source>Keep the best</source>
        <translation>保留最佳</translation>
    </message>
    <message>
        <source>How many checkpoints with the lowest validation loss are saved and stay; 0: none is saved for that</source>
        <translation>保存并保留多少个验证损失最低的检查点；0：不为此保存</translation>
    </message>
    <message>
        <source>Token losses</source>
        <translation>逐 token 损失</translation>
    </message>
    <message>
        <source>MiB</source>
        <translation>MiB</translation>
    </message>
    <message>
        <source>The room for each token&apos;s loss; once it is full, recent steps and spikes stay; 0: none are kept</source>
        <translation>存放各 token 损失的空间；存满后保留最近的步和尖峰；0：不保留</translation>
    </message>
    <message>
        <source>Ranks</source>
        <translation>进程数</translation>
    </message>
    <message>
        <source>processes</source>
        <translation>进程</translation>
    </message>
    <message>
        <source>How many processes of this machine share the training, each with a GPU or a share of the cores</source>
        <translation>本机分担训练的进程（rank）数，每个进程使用一块 GPU 或一部分 CPU 核心</translation>
    </message>
    <message>
        <source>Shard the weights</source>
        <translation>权重分片</translation>
    </message>
    <message>
        <source>Whether each of several ranks keeps only a share of the blocks&apos; weights; auto: if they do not fit whole</source>
        <translation>多个进程是否各自只保存各层权重的一部分；auto：完整权重放不下时分片</translation>
    </message>
    <message>
        <source>Similarity from</source>
        <translation>相似度不低于</translation>
    </message>
    <message>
        <source>Rows that share this much of their word pairs are near-duplicates, or overlap with the evaluation set</source>
        <translation>词对重合达到此比例的行视为近似重复，或与评测集重叠</translation>
    </message>
    <message>
        <source>Repetition from</source>
        <translation>重复率不低于</translation>
    </message>
    <message>
        <source>Flags an answer with this share of its text inside repeats</source>
        <translation>标记重复片段占比达到此值的回答</translation>
    </message>
    <message>
        <source>Duplicate lines from</source>
        <translation>重复行不低于</translation>
    </message>
    <message>
        <source>Flags an answer with this share of its text in lines that it already had</source>
        <translation>标记重复文本行占比达到此值的回答</translation>
    </message>
    <message>
        <source>Answer shorter than</source>
        <translation>回答短于</translation>
    </message>
    <message>
        <source>characters</source>
        <translation>字符</translation>
    </message>
    <message>
        <source>Flags a shorter answer</source>
        <translation>标记短于此值的回答</translation>
    </message>
    <message>
        <source>Answer longer than</source>
        <translation>回答长于</translation>
    </message>
    <message>
        <source>Flags a longer answer</source>
        <translation>标记长于此值的回答</translation>
    </message>
    <message>
        <source>Character run from</source>
        <translation>连续字符不少于</translation>
    </message>
    <message>
        <source>Flags an answer that has one character so many times in a row</source>
        <translation>标记同一字符连续出现这么多次的回答</translation>
    </message>
    <message>
        <source>Ink under</source>
        <translation>前景占比低于</translation>
    </message>
    <message>
        <source>A picture is blank if a smaller share of its pixels stands out from the background</source>
        <translation>与背景有明显差异的像素占比低于此值时，图片视为空白</translation>
    </message>
    <message>
        <source>Side under</source>
        <translation>边长小于</translation>
    </message>
    <message>
        <source>pixels</source>
        <translation>像素</translation>
    </message>
    <message>
        <source>A picture is tiny if its width or height is less</source>
        <translation>宽或高小于此值时，图片视为过小</translation>
    </message>
    <message>
        <source>Blur from</source>
        <translation>模糊度不低于</translation>
    </message>
    <message>
        <source>Flags a picture that is so blurred; 0 is sharp</source>
        <translation>标记模糊度达到此值的图片；0 为清晰</translation>
    </message>
    <message>
        <source>Evaluation set</source>
        <translation>评测集</translation>
    </message>
    <message>
        <source>A dataset, meta or project file whose rows should not be among those that train</source>
        <translation>一个数据集、meta 文件或项目文件，其中的行不应出现在训练数据中</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>The question, as text with {field} for each field&apos;s value</source>
        <translation>问题文本，用 {field} 表示各字段的值</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>The answer, likewise; without any question it is plain text</source>
        <translation>回答文本，写法同上；没有问题时视为纯文本</translation>
    </message>
    <message>
        <source>Rejected answer</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>The worse answer of a preference pair, likewise</source>
        <translation>偏好对中较差的回答，写法同上</translation>
    </message>
    <message>
        <source>System</source>
        <translation>系统</translation>
    </message>
    <message>
        <source>The system text, likewise</source>
        <translation>系统提示词，写法同上</translation>
    </message>
    <message>
        <source>Pictures</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>The picture, such as {photo} or scans/{id}.png; several are separated by ;</source>
        <translation>图片，如 {photo} 或 scans/{id}.png；多张用 ; 分隔</translation>
    </message>
    <message>
        <source>Videos</source>
        <translation>视频</translation>
    </message>
    <message>
        <source>The video, likewise</source>
        <translation>视频，写法同上</translation>
    </message>
    <message>
        <source>For each of</source>
        <translation>遍历字段</translation>
    </message>
    <message>
        <source>A field with a list, each of whose entries gives a question and an answer</source>
        <translation>一个列表字段，其中每一项生成一问一答</translation>
    </message>
    <message>
        <source>Key order</source>
        <translation>键顺序</translation>
    </message>
    <message>
        <source>The keys that come first in JSON answers, separated by commas; the others are sorted</source>
        <translation>JSON 回答中排在最前的键，用逗号分隔；其余的键按顺序排列</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>LLaMA-Factory&apos;s columns, such as prompt=title, response=body</source>
        <translation>LLaMA-Factory 的 columns，如 prompt=title, response=body</translation>
    </message>
    <message>
        <source>Tags</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>LLaMA-Factory&apos;s tags, such as role_tag=speaker, user_tag=customer</source>
        <translation>LLaMA-Factory 的 tags，如 role_tag=speaker, user_tag=customer</translation>
    </message>
    <message>
        <source>Search for full packs</source>
        <translation>满包搜索</translation>
    </message>
    <message>
        <source>How a very large epoch is planned: on all cores with a bounded search, or on one with a longer search</source>
        <translation>超大 epoch 的规划方式：用所有核心做有限搜索，或用单核做更长的搜索</translation>
    </message>
    <message>
        <source>Domain</source>
        <translation>领域</translation>
    </message>
    <message>
        <source>Chooses a judge&apos;s prompt: general, academic, programming, mathematics or one of your own</source>
        <translation>决定评审提示词：general、academic、programming、mathematics 或自定义领域</translation>
    </message>
    <message>
        <source>FP8 products</source>
        <translation>FP8 矩阵乘</translation>
    </message>
    <message>
        <source>Multiply by the blocks&apos; matrices in 8-bit floats, on an Ada, Hopper or Blackwell GPU. A CPU rounds alike, but slowly</source>
        <translation>在 Ada、Hopper 或 Blackwell GPU 上用 8 位浮点数计算各层的矩阵乘法。CPU 的舍入方式相同，但很慢</translation>
    </message>
    <message>
        <source>Correct the row in its file, or write the file again with a JSON or CSV library.</source>
        <translation>在文件中修正此行，或用 JSON 或 CSV 库重新写出该文件。</translation>
    </message>
    <message>
        <source>Split the row, or move what makes it large into files of their own.</source>
        <translation>拆分此行，或把过大的内容移到单独的文件中。</translation>
    </message>
    <message>
        <source>Rewrite or remove the part that the cause names.</source>
        <translation>改写或删除原因中指出的部分。</translation>
    </message>
    <message>
        <source>Convert the video to a common format, such as H.264 in MP4.</source>
        <translation>把视频转换为常见格式，如 MP4 封装的 H.264。</translation>
    </message>
    <message>
        <source>Run `tilewright fetch` on the data, or download the files and give their paths.</source>
        <translation>对数据运行 `tilewright fetch`，或自行下载文件并给出路径。</translation>
    </message>
    <message>
        <source>If the media are in another folder, name it with --root or the dataset&apos;s root.</source>
        <translation>如果媒体在其他文件夹，请用 --root 或数据集的 root 指定。</translation>
    </message>
    <message>
        <source>Check that the path names a file, and that you may read it.</source>
        <translation>检查该路径是否指向文件，以及是否有读取权限。</translation>
    </message>
    <message>
        <source>Copy or download the file again.</source>
        <translation>重新复制或下载该文件。</translation>
    </message>
    <message>
        <source>Convert the file to JPEG or PNG.</source>
        <translation>把文件转换为 JPEG 或 PNG。</translation>
    </message>
    <message>
        <source>Scale the picture down.</source>
        <translation>缩小图片。</translation>
    </message>
    <message>
        <source>Choose a vision-language model, or make one with `tilewright assemble`.</source>
        <translation>选择一个视觉语言模型，或用 `tilewright assemble` 组装一个。</translation>
    </message>
    <message>
        <source>Write one &lt;image&gt; for each picture and one &lt;video&gt; for each video, or none at all.</source>
        <translation>每张图片写一个 &lt;image&gt;，每个视频写一个 &lt;video&gt;，或者一个都不写。</translation>
    </message>
    <message>
        <source>Add an answer, switch one on, or name its field with map_answer.</source>
        <translation>添加回答、启用某个回答，或用 map_answer 指定回答字段。</translation>
    </message>
    <message>
        <source>Raise --max-length and --pack-tokens, or shorten the row.</source>
        <translation>调高 --max-length 和 --pack-tokens，或缩短此行。</translation>
    </message>
    <message>
        <source>Raise --pack-tiles, or split the row.</source>
        <translation>调高 --pack-tiles，或拆分此行。</translation>
    </message>
    <message>
        <source>Write the placeholders into the question if they belong elsewhere.</source>
        <translation>如果占位符应在别处，请把它们写进问题。</translation>
    </message>
    <message>
        <source>Remove those characters, or add them to the tokenizer.</source>
        <translation>删除这些字符，或把它们加入分词器。</translation>
    </message>
    <message>
        <source>Raise the limit that the cause names, or split the conversation.</source>
        <translation>调高原因中指出的上限，或拆分对话。</translation>
    </message>
    <message>
        <source>Raise the limit that the cause names.</source>
        <translation>调高原因中指出的上限。</translation>
    </message>
    <message>
        <source>Name the picture in the row or with map_images, or remove the placeholder.</source>
        <translation>在此行中或用 map_images 指定图片，或删除占位符。</translation>
    </message>
    <message>
        <source>Write the answer, or remove the turn.</source>
        <translation>补写回答，或删除该轮次。</translation>
    </message>
    <message>
        <source>Put the system turn first, then questions and answers in turn.</source>
        <translation>把系统轮次放在最前，之后问答交替。</translation>
    </message>
    <message>
        <source>Remove the template&apos;s markup from the text; the template adds its own.</source>
        <translation>删除文本中的模板标记；模板会自行添加。</translation>
    </message>
    <message>
        <source>Choose a template that has a format for tools.</source>
        <translation>选择一个支持工具格式的模板。</translation>
    </message>
    <message>
        <source>Raise --max-length and --pack-tokens, or split the text.</source>
        <translation>调高 --max-length 和 --pack-tokens，或拆分文本。</translation>
    </message>
    <message>
        <source>Build the turns from the row&apos;s fields with map_question and map_answer.</source>
        <translation>用 map_question 和 map_answer 从此行的字段构造轮次。</translation>
    </message>
    <message>
        <source>Fill the field in, or correct its name in the dataset&apos;s settings.</source>
        <translation>补全该字段，或在数据集设置中更正字段名。</translation>
    </message>
    <message>
        <source>Give the picture a caption file, a label or a metadata row.</source>
        <translation>为图片提供描述文件、标注或元数据行。</translation>
    </message>
    <message>
        <source>If the field holds the row&apos;s picture, name it with map_images.</source>
        <translation>如果该字段存放的是此行的图片，请用 map_images 指定。</translation>
    </message>
    <message>
        <source>Put the missing path into the list, or remove the entry.</source>
        <translation>在列表中补上缺失的路径，或删除该项。</translation>
    </message>
    <message>
        <source>Write each box as [x1, y1, x2, y2], with x1 &lt; x2 and y1 &lt; y2.</source>
        <translation>把每个框写成 [x1, y1, x2, y2]，且 x1 &lt; x2、y1 &lt; y2。</translation>
    </message>
    <message>
        <source>Write each coordinate as round(1000 * pixel / side), from 0 to 1000.</source>
        <translation>把每个坐标写成 round(1000 * 像素 / 边长)，范围 0 到 1000。</translation>
    </message>
    <message>
        <source>Convert the coordinates to thousandths of the picture&apos;s width and height.</source>
        <translation>把坐标换算为图片宽高的千分比。</translation>
    </message>
    <message>
        <source>Give both sides the same question and pictures, and an answer each.</source>
        <translation>两侧应使用相同的问题和图片，并各有一个回答。</translation>
    </message>
    <message>
        <source>Remove the pair, or give it a rejected answer that differs.</source>
        <translation>删除此偏好对，或换一个不同的被拒回答。</translation>
    </message>
    <message>
        <source>Put every picture before the turn at which the two sides part.</source>
        <translation>把所有图片放在两侧开始不同的轮次之前。</translation>
    </message>
    <message>
        <source>Give the row a chosen and a rejected answer, or leave its dataset out of the preference stage.</source>
        <translation>为此行提供优选回答和被拒回答，或不在偏好阶段使用其数据集。</translation>
    </message>
    <message>
        <source>Start a new run to train on the row.</source>
        <translation>要训练此行，请新建训练任务。</translation>
    </message>
    <message>
        <source>Copy or download the video again.</source>
        <translation>重新复制或下载该视频。</translation>
    </message>
    <message>
        <source>Name the video file itself.</source>
        <translation>直接指定视频文件本身。</translation>
    </message>
    <message>
        <source>Give the clip as [start, end] in seconds, within the video.</source>
        <translation>以秒为单位把片段写成 [start, end]，且不超出视频范围。</translation>
    </message>
    <message>
        <source>To train on its frames, name the file as a video.</source>
        <translation>要用其各帧训练，请把该文件指定为视频。</translation>
    </message>
    <message>
        <source>Remove the clip, or keep only the clip&apos;s frames.</source>
        <translation>删除片段设置，或只保留片段内的帧。</translation>
    </message>
    <message>
        <source>Check that the row names the right picture, and that its boxes refer to the upright one.</source>
        <translation>检查此行引用的图片是否正确，以及框的坐标是否对应摆正后的图片。</translation>
    </message>
    <message>
        <source>Lower the dataset&apos;s tile limit, or use a larger copy of the picture.</source>
        <translation>调低数据集的图块上限，或换用更大的图片。</translation>
    </message>
    <message>
        <source>Raise the dataset&apos;s tile limit, or pad or split the picture.</source>
        <translation>调高数据集的图块上限，或对图片填充、拆分。</translation>
    </message>
    <message>
        <source>To train on the row again, keep it, or undo the edit.</source>
        <translation>要重新训练此行，请保留它或撤销该编辑。</translation>
    </message>
    <message>
        <source>To train on the row as its source has it, undo the edit.</source>
        <translation>要按源文件中的内容训练此行，请撤销该编辑。</translation>
    </message>
    <message>
        <source>Remove the control strings</source>
        <translation>删除控制字符串</translation>
    </message>
    <message>
        <source>Rescale the boxes</source>
        <translation>换算框坐标</translation>
    </message>
    <message>
        <source>Remove the empty answers</source>
        <translation>删除空回答</translation>
    </message>
    <message>
        <source>Remove the placeholders</source>
        <translation>删除占位符</translation>
    </message>
    <message>
        <source>Remove stray placeholders</source>
        <translation>删除多余的占位符</translation>
    </message>
    <message>
        <source>Write the placeholders in</source>
        <translation>写入占位符</translation>
    </message>
    <message>
        <source>Remove unanswered last questions</source>
        <translation>删除末尾未回答的问题</translation>
    </message>
    <message>
        <source>Its number, from 0 across datasets</source>
        <translation>行的编号，跨数据集从 0 开始</translation>
    </message>
    <message>
        <source>Its dataset&apos;s place in the project, from 0</source>
        <translation>所属数据集在项目中的序号，从 0 开始</translation>
    </message>
    <message>
        <source>All tokens, those of images included</source>
        <translation>全部 token，含图像 token</translation>
    </message>
    <message>
        <source>The tokens that carry a loss</source>
        <translation>计算损失的 token</translation>
    </message>
    <message>
        <source>Tiles, thumbnails included</source>
        <translation>图块数，含缩略图</translation>
    </message>
    <message>
        <source>Pictures, pages and frames</source>
        <translation>图片、页面和帧的数量</translation>
    </message>
    <message>
        <source>Turns</source>
        <translation>轮次</translation>
    </message>
    <message>
        <source>The kinds of finding that it has</source>
        <translation>此行的问题种类数</translation>
    </message>
    <message>
        <source>0 for none, 1 for kept and 2 for dropped</source>
        <translation>0 为未审核，1 为保留，2 为丢弃</translation>
    </message>
    <message>
        <source>How many tags it has</source>
        <translation>此行的标签数</translation>
    </message>
    <message>
        <source>The share of an answer that is inside repeats</source>
        <translation>回答中重复片段的占比</translation>
    </message>
    <message>
        <source>The share of an answer in lines that it already had</source>
        <translation>回答中重复文本行的占比</translation>
    </message>
    <message>
        <source>The longest run of one character in an answer</source>
        <translation>回答中同一字符连续出现的最大次数</translation>
    </message>
    <message>
        <source>Characters in the shortest answer</source>
        <translation>最短回答的字符数</translation>
    </message>
    <message>
        <source>Characters in the longest answer</source>
        <translation>最长回答的字符数</translation>
    </message>
    <message>
        <source>Characters in the longest question</source>
        <translation>最长问题的字符数</translation>
    </message>
    <message>
        <source>Template fields such as {{name}}</source>
        <translation>{{name}} 之类的模板字段</translation>
    </message>
    <message>
        <source>The shortest side of a picture, in pixels</source>
        <translation>图片的最短边，单位为像素</translation>
    </message>
    <message>
        <source>The share of a picture that stands out from its background</source>
        <translation>图片中与背景有明显差异的部分的占比</translation>
    </message>
    <message>
        <source>From 0 for a sharp picture to 1</source>
        <translation>从 0（清晰）到 1</translation>
    </message>
    <message>
        <source>Its similarity to the nearest row of the evaluation set</source>
        <translation>与评测集中最接近的行的相似度</translation>
    </message>
    <message>
        <source>1 if the evaluation set has one of its pictures, whatever the question</source>
        <translation>评测集中含有此行的某张图片时为 1，不论问题是什么</translation>
    </message>
    <message>
        <source>A score</source>
        <translation>一项评分</translation>
    </message>
    <message>
        <source>The same turns and the same pixels as a row that stays</source>
        <translation>轮次和像素都与某个保留的行相同</translation>
    </message>
    <message>
        <source>Nearly the same text as a row that stays, with copies of its pictures</source>
        <translation>文本与某个保留的行几乎相同，且图片是其副本</translation>
    </message>
    <message>
        <source>The same input as another row, with another answer</source>
        <translation>输入与另一行相同，回答却不同</translation>
    </message>
    <message>
        <source>The input of an evaluation row, or a near-duplicate of one</source>
        <translation>输入与某个评测行相同或近似重复</translation>
    </message>
    <message>
        <source>An answer that loops</source>
        <translation>回答陷入循环</translation>
    </message>
    <message>
        <source>An answer that repeats its lines</source>
        <translation>回答中有重复的文本行</translation>
    </message>
    <message>
        <source>An answer that is abnormally short or long</source>
        <translation>回答异常短或异常长</translation>
    </message>
    <message>
        <source>A long run of one character in an answer</source>
        <translation>回答中同一字符大量连续出现</translation>
    </message>
    <message>
        <source>A template field such as {{name}}, outside code</source>
        <translation>代码之外出现 {{name}} 之类的模板字段</translation>
    </message>
    <message>
        <source>A picture with next to nothing on it</source>
        <translation>图片上几乎没有内容</translation>
    </message>
    <message>
        <source>A picture of very few pixels</source>
        <translation>图片像素极少</translation>
    </message>
    <message>
        <source>A picture without a sharp edge</source>
        <translation>图片没有清晰的边缘</translation>
    </message>
    <message>
        <source>Duplicate</source>
        <translation>完全重复</translation>
    </message>
    <message>
        <source>Near duplicate</source>
        <translation>近似重复</translation>
    </message>
    <message>
        <source>Conflict</source>
        <translation>冲突</translation>
    </message>
    <message>
        <source>Evaluation overlap</source>
        <translation>与评测集重叠</translation>
    </message>
    <message>
        <source>Repetition</source>
        <translation>循环复读</translation>
    </message>
    <message>
        <source>Duplicate lines</source>
        <translation>重复文本行</translation>
    </message>
    <message>
        <source>Length</source>
        <translation>长度</translation>
    </message>
    <message>
        <source>Character run</source>
        <translation>连续字符</translation>
    </message>
    <message>
        <source>Unfilled field</source>
        <translation>未填字段</translation>
    </message>
    <message>
        <source>Blank image</source>
        <translation>空白图片</translation>
    </message>
    <message>
        <source>Tiny image</source>
        <translation>过小图片</translation>
    </message>
    <message>
        <source>Blurred image</source>
        <translation>模糊图片</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Supervised</source>
        <translation>受监督</translation>
    </message>
    <message>
        <source>Tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>数据问题</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>审核结论</translation>
    </message>
    <message>
        <source>Shortest answer</source>
        <translation>最短回答</translation>
    </message>
    <message>
        <source>Longest answer</source>
        <translation>最长回答</translation>
    </message>
    <message>
        <source>Longest question</source>
        <translation>最长问题</translation>
    </message>
    <message>
        <source>Unfilled fields</source>
        <translation>未填字段数</translation>
    </message>
    <message>
        <source>Side</source>
        <translation>边长</translation>
    </message>
    <message>
        <source>Ink</source>
        <translation>前景占比</translation>
    </message>
    <message>
        <source>Blur</source>
        <translation>模糊度</translation>
    </message>
    <message>
        <source>Overlap</source>
        <translation>重叠度</translation>
    </message>
    <message>
        <source>Picture overlap</source>
        <translation>图片重叠</translation>
    </message>
    <message>
        <source>malformed-row</source>
        <translation>行格式错误</translation>
    </message>
    <message>
        <source>oversized-row</source>
        <translation>行过大</translation>
    </message>
    <message>
        <source>unsupported-format</source>
        <translation>格式不支持</translation>
    </message>
    <message>
        <source>unsupported-video</source>
        <translation>视频格式不支持</translation>
    </message>
    <message>
        <source>remote-image</source>
        <translation>远程图片</translation>
    </message>
    <message>
        <source>missing-image</source>
        <translation>图片缺失</translation>
    </message>
    <message>
        <source>unreadable-image</source>
        <translation>图片无法读取</translation>
    </message>
    <message>
        <source>damaged-image</source>
        <translation>图片损坏</translation>
    </message>
    <message>
        <source>unsupported-image</source>
        <translation>图片格式不支持</translation>
    </message>
    <message>
        <source>oversized-image</source>
        <translation>图片过大</translation>
    </message>
    <message>
        <source>no-vision-encoder</source>
        <translation>没有视觉编码器</translation>
    </message>
    <message>
        <source>placeholder-mismatch</source>
        <translation>占位符不匹配</translation>
    </message>
    <message>
        <source>nothing-supervised</source>
        <translation>没有受监督内容</translation>
    </message>
    <message>
        <source>over-length</source>
        <translation>超出长度上限</translation>
    </message>
    <message>
        <source>over-tile-limit</source>
        <translation>超出图块上限</translation>
    </message>
    <message>
        <source>placeholder-added</source>
        <translation>已补占位符</translation>
    </message>
    <message>
        <source>unencodable-text</source>
        <translation>文本无法编码</translation>
    </message>
    <message>
        <source>turns-cut</source>
        <translation>轮次被截断</translation>
    </message>
    <message>
        <source>tiles-reduced</source>
        <translation>图块已减少</translation>
    </message>
    <message>
        <source>placeholder-without-image</source>
        <translation>占位符没有图片</translation>
    </message>
    <message>
        <source>empty-answer</source>
        <translation>空回答</translation>
    </message>
    <message>
        <source>role-order</source>
        <translation>角色顺序异常</translation>
    </message>
    <message>
        <source>control-string</source>
        <translation>含控制字符串</translation>
    </message>
    <message>
        <source>unsupported-tools</source>
        <translation>不支持工具</translation>
    </message>
    <message>
        <source>text-cut</source>
        <translation>文本被截断</translation>
    </message>
    <message>
        <source>unknown-shape</source>
        <translation>结构无法识别</translation>
    </message>
    <message>
        <source>missing-field</source>
        <translation>字段缺失</translation>
    </message>
    <message>
        <source>missing-label</source>
        <translation>标注缺失</translation>
    </message>
    <message>
        <source>unread-media</source>
        <translation>媒体未读取</translation>
    </message>
    <message>
        <source>empty-media-entry</source>
        <translation>媒体项为空</translation>
    </message>
    <message>
        <source>box-empty</source>
        <translation>空框</translation>
    </message>
    <message>
        <source>box-out-of-range</source>
        <translation>框超出范围</translation>
    </message>
    <message>
        <source>box-scale</source>
        <translation>框的坐标尺度</translation>
    </message>
    <message>
        <source>pair-mismatch</source>
        <translation>偏好对不匹配</translation>
    </message>
    <message>
        <source>identical-pair</source>
        <translation>偏好对两侧相同</translation>
    </message>
    <message>
        <source>pair-images</source>
        <translation>偏好对图片位置</translation>
    </message>
    <message>
        <source>no-pair</source>
        <translation>不是偏好对</translation>
    </message>
    <message>
        <source>excluded-at-start</source>
        <translation>启动时已排除</translation>
    </message>
    <message>
        <source>damaged-video</source>
        <translation>视频损坏</translation>
    </message>
    <message>
        <source>playlist</source>
        <translation>播放列表</translation>
    </message>
    <message>
        <source>clip-out-of-range</source>
        <translation>片段超出范围</translation>
    </message>
    <message>
        <source>frames-reduced</source>
        <translation>帧数已减少</translation>
    </message>
    <message>
        <source>first-frame-only</source>
        <translation>仅用首帧</translation>
    </message>
    <message>
        <source>clip-ignored</source>
        <translation>片段被忽略</translation>
    </message>
    <message>
        <source>stated-size</source>
        <translation>声明的尺寸不符</translation>
    </message>
    <message>
        <source>heavy-upscaling</source>
        <translation>过度放大</translation>
    </message>
    <message>
        <source>distortion</source>
        <translation>图片变形</translation>
    </message>
    <message>
        <source>dropped</source>
        <translation>已丢弃</translation>
    </message>
    <message>
        <source>edited</source>
        <translation>已编辑</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>system text</source>
        <translation>系统提示词</translation>
    </message>
    <message>
        <source>question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>tool result</source>
        <translation>工具结果</translation>
    </message>
    <message>
        <source>rejected side</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>picture</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>tools or supervision</source>
        <translation>工具或监督范围</translation>
    </message>
    <message>
        <source>Comparing weights</source>
        <translation>正在比较权重</translation>
    </message>
    <message>
        <source>Writing weights</source>
        <translation>正在写入权重</translation>
    </message>
    <message>
        <source>Reading the text</source>
        <translation>正在读取文本</translation>
    </message>
    <message>
        <source>Reading the field</source>
        <translation>正在读取字段</translation>
    </message>
    <message>
        <source>Grouping the rows</source>
        <translation>正在对行分组</translation>
    </message>
    <message>
        <source>Comparing the rows</source>
        <translation>正在比较各行</translation>
    </message>
    <message>
        <source>Listing the pictures</source>
        <translation>正在列出图片</translation>
    </message>
    <message>
        <source>Looking at the pictures</source>
        <translation>正在分析图片</translation>
    </message>
    <message>
        <source>Comparing the pictures</source>
        <translation>正在比较图片</translation>
    </message>
    <message>
        <source>Comparing the pictures in detail</source>
        <translation>正在详细比较图片</translation>
    </message>
    <message>
        <source>Searching the text</source>
        <translation>正在搜索文本</translation>
    </message>
    <message>
        <source>Reading the JSON answers</source>
        <translation>正在读取 JSON 回答</translation>
    </message>
    <message>
        <source>Writing the curves</source>
        <translation>正在写入曲线</translation>
    </message>
    <message>
        <source>Learning merges</source>
        <translation>正在学习合并规则</translation>
    </message>
    <message>
        <source>Downloading %1</source>
        <translation>正在下载 %1</translation>
    </message>
    <message>
        <source>Looking up %1</source>
        <translation>正在查询 %1</translation>
    </message>
    <message>
        <source>Judging</source>
        <translation>正在评审</translation>
    </message>
    <message>
        <source>Reading the scores</source>
        <translation>正在读取评分</translation>
    </message>
    <message>
        <source>Reading the keys</source>
        <translation>正在读取键</translation>
    </message>
    <message>
        <source>Writing the rows</source>
        <translation>正在写入各行</translation>
    </message>
    <message>
        <source>Copying the files</source>
        <translation>正在复制文件</translation>
    </message>
    <message>
        <source>Locating the media of %1</source>
        <translation>正在定位 %1 的媒体</translation>
    </message>
    <message>
        <source>Keeping the base model</source>
        <translation>正在留存基座模型</translation>
    </message>
    <message>
        <source>Answering</source>
        <translation>正在回答</translation>
    </message>
    <message>
        <source>Scoring rows</source>
        <translation>正在为各行评分</translation>
    </message>
    <message>
        <source>Listing the pairs</source>
        <translation>正在列出偏好对</translation>
    </message>
    <message>
        <source>Scoring the pairs before training</source>
        <translation>正在计算偏好对的初始得分</translation>
    </message>
    <message>
        <source>Counting the answers</source>
        <translation>正在统计回答</translation>
    </message>
    <message>
        <source>Locating the media</source>
        <translation>正在定位媒体</translation>
    </message>
    <message>
        <source>Checking the pictures of %1</source>
        <translation>正在检查 %1 的图片</translation>
    </message>
    <message>
        <source>Fetching</source>
        <translation>正在获取</translation>
    </message>
    <message>
        <source>Planning the packs</source>
        <translation>正在规划序列包</translation>
    </message>
    <message>
        <source>Fitting the rows to the limits</source>
        <translation>正在按上限裁剪各行</translation>
    </message>
    <message>
        <source>Trying the edit</source>
        <translation>正在试做编辑</translation>
    </message>
    <message>
        <source>Finding the control strings</source>
        <translation>正在查找控制字符串</translation>
    </message>
    <message>
        <source>Applying the edits</source>
        <translation>正在应用编辑</translation>
    </message>
    <message>
        <source>Reading %1</source>
        <translation>正在读取 %1</translation>
    </message>
    <message>
        <source>Listing the findings</source>
        <translation>正在列出数据问题</translation>
    </message>
    <message>
        <source>Fetching %1</source>
        <translation>正在获取 %1</translation>
    </message>
    <message>
        <source>Reading the labels</source>
        <translation>正在读取标注</translation>
    </message>
    <message>
        <source>Listing the files</source>
        <translation>正在列出文件</translation>
    </message>
    <message>
        <source>Finding the pictures&apos; names</source>
        <translation>正在查找图片名称</translation>
    </message>
    <message>
        <source>Finding the pictures</source>
        <translation>正在查找图片</translation>
    </message>
    <message>
        <source>Listing the labels&apos; fields</source>
        <translation>正在列出标注的字段</translation>
    </message>
    <message>
        <source>Drawing pictures</source>
        <translation>正在绘制图片</translation>
    </message>
    <message>
        <source>Counting words</source>
        <translation>正在统计词频</translation>
    </message>
    <message>
        <source>Showing rows</source>
        <translation>正在显示各行</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>Looking for pictures</source>
        <translation>正在寻找图片</translation>
    </message>
    <message>
        <source>its dataset is no longer in the project</source>
        <translation>其数据集已不在项目中</translation>
    </message>
    <message>
        <source>the row was changed or removed</source>
        <translation>该行已被修改或删除</translation>
    </message>
    <message>
        <source>the number of rows that are identical to it has changed</source>
        <translation>与它完全相同的行数发生了变化</translation>
    </message>
    <message>
        <source>the turn is no longer what was edited</source>
        <translation>该轮次已不是当初编辑的内容</translation>
    </message>
    <message>
        <source>Share pictures</source>
        <translation>共享图片</translation>
    </message>
    <message>
        <source>Rows on the same pictures train in one pack, and what they have in common is computed once</source>
        <translation>使用相同图片的行放在同一个序列包中训练，共同的部分只计算一次</translation>
    </message>
    <message>
        <source>Feature cache</source>
        <translation>特征缓存</translation>
    </message>
    <message>
        <source>The room in the cache folder for a frozen encoder&apos;s features; 0: none are kept or read</source>
        <translation>缓存文件夹中存放冻结编码器特征的空间；0：不保存也不读取</translation>
    </message>
    <message>
        <source>Reading answers</source>
        <translation>正在读取回答</translation>
    </message>
</context>
<context>
    <name>EngineLog</name>
    <message>
        <source>The engine ended without giving a cause. The system ends it so when memory runs out.</source>
        <translation>引擎未说明原因就退出了。内存耗尽时，系统会这样终止它。</translation>
    </message>
</context>
<context>
    <name>GridReasons</name>
    <message>
        <source>chosen</source>
        <translation>选中</translation>
    </message>
    <message>
        <source>further off</source>
        <translation>偏差更大</translation>
    </message>
    <message>
        <source>as near, too large</source>
        <translation>同样接近，但过大</translation>
    </message>
    <message>
        <source>as near, smaller</source>
        <translation>同样接近，但较小</translation>
    </message>
    <message>
        <source>A video&apos;s frame is always one tile.</source>
        <translation>视频的每一帧始终是一个图块。</translation>
    </message>
    <message>
        <source>The image may take only one tile.</source>
        <translation>这张图片只能占一个图块。</translation>
    </message>
    <message>
        <source>Among grids of %1 to %2 tiles, %3 is nearest to the image&apos;s ratio of %4.</source>
        <translation>在 %1 到 %2 个图块的网格中，%3 最接近图片的宽高比 %4。</translation>
    </message>
    <message>
        <source>Of equally near grids the largest wins that the image&apos;s pixels fill more than half of, or else the smallest.</source>
        <translation>同样接近时，选图片像素能填满一半以上的最大网格，否则选最小的。</translation>
    </message>
    <message>
        <source>The row&apos;s %1 images share its limit of %2.</source>
        <translation>此行的 %1 张图片共用上限 %2。</translation>
    </message>
    <message>
        <source>The limit was lowered to make the row fit.</source>
        <translation>为了容纳此行，上限已调低。</translation>
    </message>
    <message>
        <source>%1 × %2</source>
        <translation>%1 × %2</translation>
    </message>
    <message>
        <source>%1 (%2%3%)</source>
        <translation>%1（%2%3%）</translation>
    </message>
    <message>
        <source>With a limit of %1, this row has %2 tokens, and the project %3 tokens and %4 tiles.</source>
        <translation>上限为 %1 时，此行有 %2 个 token，整个项目有 %3 个 token 和 %4 个图块。</translation>
    </message>
    <message>
        <source>After cuts, %1 tokens are supervised.</source>
        <translation>截断后有 %1 个 token 受监督。</translation>
    </message>
</context>
<context>
    <name>Help</name>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Page of the manual</source>
        <translation>手册页面</translation>
    </message>
    <message>
        <source>Pages of the manual</source>
        <translation>手册目录</translation>
    </message>
    <message>
        <source>The manual is not installed in %1.</source>
        <translation>手册未安装在 %1。</translation>
    </message>
    <message>
        <source>Manual</source>
        <translation>手册</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
    <message>
        <source>Action</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>按键</translation>
    </message>
    <message>
        <source>In a list of rows</source>
        <translation>在行列表中</translation>
    </message>
    <message>
        <source>Keyboard Shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
    <message>
        <source>Licences</source>
        <translation>许可证</translation>
    </message>
    <message>
        <source>Tilewright %1</source>
        <translation>Tilewright %1</translation>
    </message>
    <message>
        <source>A workbench for tuning vision-language models the InternVL 2.5 way.</source>
        <translation>按 InternVL 2.5 的方法微调视觉语言模型的工作台。</translation>
    </message>
    <message>
        <source>About Tilewright</source>
        <translation>关于 Tilewright</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Manual</source>
        <translation>手册(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Keyboard Shortcuts</source>
        <translation>键盘快捷键(&amp;K)</translation>
    </message>
    <message>
        <source>Ctrl+/</source>
        <translation>Ctrl+/</translation>
    </message>
    <message>
        <source>&amp;About Tilewright</source>
        <translation>关于 Tilewright(&amp;A)</translation>
    </message>
</context>
<context>
    <name>OrphanModel</name>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Former line</source>
        <translation>原文件行号</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Orphaned Edits</source>
        <translation>失去对应行的编辑</translation>
    </message>
    <message>
        <source>Orphaned edits</source>
        <translation>失去对应行的编辑</translation>
    </message>
    <message>
        <source>Text of the orphaned edit</source>
        <translation>失去对应行的编辑的文本</translation>
    </message>
    <message>
        <source>Select the edit of a turn to copy its text.</source>
        <translation>选择一条轮次编辑即可复制其文本。</translation>
    </message>
    <message>
        <source>Dismiss All</source>
        <translation>全部忽略</translation>
    </message>
    <message>
        <source>These edits are not applied, since it is not certain where they belong. Each applies again if its row comes back.</source>
        <translation>无法确定这些编辑属于哪一行，因此未应用。对应的行恢复后，编辑会重新生效。</translation>
    </message>
</context>
<context>
    <name>PlotPane</name>
    <message>
        <source>Validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Spike</source>
        <translation>尖峰</translation>
    </message>
    <message>
        <source>Not finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变更</translation>
    </message>
    <message>
        <source>Checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>Best</source>
        <translation>最佳</translation>
    </message>
    <message>
        <source>+%1</source>
        <translation>+%1</translation>
    </message>
</context>
<context>
    <name>ProjectEdits</name>
    <message>
        <source>Stage %1 would be left without data. Give it another dataset first.</source>
        <translation>阶段 %1 将没有数据。请先为它指定其他数据集。</translation>
    </message>
    <message>
        <source>A project needs a stage. Add another first.</source>
        <translation>项目至少需要一个阶段。请先添加其他阶段。</translation>
    </message>
</context>
<context>
    <name>SettingWords</name>
    <message>
        <source>Model and template</source>
        <translation>模型与模板</translation>
    </message>
    <message>
        <source>Tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>Packs</source>
        <translation>序列包</translation>
    </message>
    <message>
        <source>Documents and videos</source>
        <translation>文档与视频</translation>
    </message>
    <message>
        <source>Validation and samples</source>
        <translation>验证与示例</translation>
    </message>
    <message>
        <source>Checkpoints and records</source>
        <translation>检查点与记录</translation>
    </message>
    <message>
        <source>Curation rules</source>
        <translation>清洗规则</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Source and use</source>
        <translation>来源与用法</translation>
    </message>
    <message>
        <source>Field mapping</source>
        <translation>字段映射</translation>
    </message>
    <message>
        <source>What is trained</source>
        <translation>训练哪些部分</translation>
    </message>
    <message>
        <source>Length and batch</source>
        <translation>时长与批大小</translation>
    </message>
    <message>
        <source>Optimiser</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>%1 or more %2</source>
        <translation>至少 %1 %2</translation>
    </message>
    <message>
        <source>%1 to %2 %3</source>
        <translation>%1 至 %2 %3</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>no</source>
        <translation>否</translation>
    </message>
    <message>
        <source>LoRA and precision</source>
        <translation>LoRA 与精度</translation>
    </message>
</context>
<context>
    <name>TimeLeft</name>
    <message>
        <source>%1, %2 left</source>
        <translation>%1，剩余 %2</translation>
    </message>
</context>
<context>
    <name>TokenHeat</name>
    <message>
        <source>the loss is not finite</source>
        <translation>损失为非有限值</translation>
    </message>
    <message>
        <source>loss %1, probability %2</source>
        <translation>损失 %1，概率 %2</translation>
    </message>
</context>
<context>
    <name>TurnTrial</name>
    <message>
        <source>%1 tokens · %2 supervised</source>
        <translation>%1 个 token · %2 个受监督</translation>
    </message>
</context>
<context>
    <name>tilewright</name>
    <message>
        <source>Fetched %1.</source>
        <translation>已获取 %1。</translation>
    </message>
    <message>
        <source>%1 file</source>
        <translation>%1 个文件</translation>
    </message>
    <message>
        <source>%1 files</source>
        <translation>%1 个文件</translation>
    </message>
    <message>
        <source> %1 failed.</source>
        <translation>%1 个失败。</translation>
    </message>
    <message>
        <source>… and %1 more</source>
        <translation>…另有 %1 个</translation>
    </message>
    <message>
        <source>Fetch Remote Media</source>
        <translation>获取远程媒体</translation>
    </message>
    <message>
        <source>The rows name files on these hosts, and only Fetch contacts them. It keeps the files on this computer, whose address the hosts will see.</source>
        <translation>数据行引用了这些主机上的文件，只有点击“获取”才会连接它们。文件将保存在本机，这些主机会看到本机的地址。</translation>
    </message>
    <message>
        <source>Fetch</source>
        <translation>获取</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Failed addresses</source>
        <translation>失败的地址</translation>
    </message>
    <message>
        <source>Also from this computer and its local network (--local-network)</source>
        <translation>也从本机及其局域网获取（--local-network）</translation>
    </message>
    <message>
        <source>Fetching</source>
        <translation>正在获取</translation>
    </message>
    <message>
        <source>New folder</source>
        <translation>新文件夹</translation>
    </message>
    <message>
        <source>Demo</source>
        <translation>演示</translation>
    </message>
    <message>
        <source>Generated pictures with questions about them, and a small model. Nothing is downloaded.</source>
        <translation>自动生成的图片及相关问题，外加一个小模型。无需下载任何内容。</translation>
    </message>
    <message>
        <source>Write the Demo</source>
        <translation>生成演示</translation>
    </message>
    <message>
        <source>Writing the demo</source>
        <translation>正在生成演示</translation>
    </message>
    <message>
        <source>Assemble a Model</source>
        <translation>组装模型</translation>
    </message>
    <message>
        <source>Joins a pretrained vision encoder to a pretrained decoder with a fresh projector. Give each as a folder, or as a Hugging Face name to download. With InternViT or DINOv2 the result also loads in transformers and vLLM; with CLIP or SigLIP, in Tilewright only.</source>
        <translation>用全新的投影层连接预训练的视觉编码器和预训练的解码器。两者均可指定文件夹，或指定要下载的 Hugging Face 名称。使用 InternViT 或 DINOv2 时，结果也能在 transformers 和 vLLM 中加载；使用 CLIP 或 SigLIP 时，只能在 Tilewright 中加载。</translation>
    </message>
    <message>
        <source>Assemble</source>
        <translation>组装</translation>
    </message>
    <message>
        <source>Vision encoder</source>
        <translation>视觉编码器</translation>
    </message>
    <message>
        <source>An encoder, model or run, such as facebook/dinov2-small</source>
        <translation>编码器、模型或训练任务，如 facebook/dinov2-small</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Keep only the encoder&apos;s first layers</source>
        <translation>只保留编码器的前几层</translation>
    </message>
    <message>
        <source>Encoder layers</source>
        <translation>编码器层数</translation>
    </message>
    <message>
        <source>Decoder</source>
        <translation>解码器</translation>
    </message>
    <message>
        <source>Such as HuggingFaceTB/SmolLM2-135M-Instruct</source>
        <translation>如 HuggingFaceTB/SmolLM2-135M-Instruct</translation>
    </message>
    <message>
        <source>Assembling</source>
        <translation>正在组装</translation>
    </message>
    <message>
        <source>The model has %1 parameters. It is now the one to train.
%2</source>
        <translation>模型有 %1 个参数，现已设为要训练的模型。
%2</translation>
    </message>
    <message>
        <source>Save the Tokenizer</source>
        <translation>保存分词器</translation>
    </message>
    <message>
        <source>Writes a copy with the new tokens. If the model has weights, they are copied too, with a row for each new token. The original is not changed.</source>
        <translation>写出一份含新 token 的副本。如果模型有权重，也会一并复制，并为每个新 token 增加一行。原件不会改动。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Saving</source>
        <translation>正在保存</translation>
    </message>
    <message>
        <source>Saved. The vocabulary has %1 tokens, %2 of them new.</source>
        <translation>已保存。词表共 %1 个 token，其中 %2 个是新增的。</translation>
    </message>
    <message>
        <source>Use as the Project&apos;s Model</source>
        <translation>用作项目的模型</translation>
    </message>
    <message>
        <source>Export the Model</source>
        <translation>导出模型</translation>
    </message>
    <message>
        <source>Writes the run&apos;s newest checkpoint with its tokenizer and settings, and a README on serving it with vLLM.</source>
        <translation>写出训练任务的最新检查点及其分词器和设置，并附上用 vLLM 部署的 README。</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Merged, as the model came</source>
        <translation>合并权重，沿用来源的格式</translation>
    </message>
    <message>
        <source>Merged, for transformers (hf)</source>
        <translation>合并权重，用于 transformers（hf）</translation>
    </message>
    <message>
        <source>Merged, in the original layout</source>
        <translation>合并权重，原版格式</translation>
    </message>
    <message>
        <source>PEFT adapter, of a LoRA run</source>
        <translation>PEFT 适配器（LoRA 训练任务）</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>The run&apos;s source; or a released checkpoint&apos;s folder or name</source>
        <translation>训练任务的来源模型；或已发布检查点的文件夹或名称</translation>
    </message>
    <message>
        <source>Python files from</source>
        <translation>Python 文件来源</translation>
    </message>
    <message>
        <source>Exporting</source>
        <translation>正在导出</translation>
    </message>
    <message>
        <source>Exported to %1 in the %2 layout.</source>
        <translation>已按 %2 格式导出到 %1。</translation>
    </message>
    <message>
        <source>Telling the run</source>
        <translation>正在通知训练任务</translation>
    </message>
    <message>
        <source>Open a Remote Run</source>
        <translation>打开远程训练任务</translation>
    </message>
    <message>
        <source>Follows and steers a run through your own ssh. The host needs Tilewright, and no checkpoint is fetched.</source>
        <translation>通过你自己的 ssh 跟踪并调控训练任务。主机上需装有 Tilewright，不会下载检查点。</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>训练任务</translation>
    </message>
    <message>
        <source>HOST:FOLDER, such as me@gpu:runs/run-1</source>
        <translation>主机:文件夹，如 me@gpu:runs/run-1</translation>
    </message>
    <message>
        <source>Name the host too, as in HOST:FOLDER.</source>
        <translation>请同时指定主机，格式为 主机:文件夹。</translation>
    </message>
    <message>
        <source>Change the Learning Rate</source>
        <translation>调整学习率</translation>
    </message>
    <message>
        <source>The peak rate for the rest of this stage. Warm-up and decay scale it as before, and later stages keep their own.</source>
        <translation>本阶段剩余部分的峰值学习率。预热和衰减照常作用于它，后续阶段仍使用各自的学习率。</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变更</translation>
    </message>
    <message>
        <source>Peak rate</source>
        <translation>峰值学习率</translation>
    </message>
    <message>
        <source>Drop a Dataset or Rows</source>
        <translation>丢弃数据集或行</translation>
    </message>
    <message>
        <source>They are left out of the rest of this run. The project stays as it is, and the Changes tab can take the drop back.</source>
        <translation>此训练任务的剩余部分将不再使用它们。项目保持不变，可在“变更”选项卡中撤回丢弃。</translation>
    </message>
    <message>
        <source>Drop</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Such as 3, 10-19, counted from 0 across the datasets</source>
        <translation>如 3, 10-19，跨数据集从 0 开始计数</translation>
    </message>
    <message>
        <source>Branch the Run</source>
        <translation>创建训练分支</translation>
    </message>
    <message>
        <source>A new run goes on from a checkpoint of this one, with the same rows in the same steps, and is drawn over it. This run&apos;s files stay as they are.</source>
        <translation>新的训练任务从此任务的某个检查点继续，相同的步使用相同的行，曲线叠加显示。此任务的文件保持不变。</translation>
    </message>
    <message>
        <source>Branch</source>
        <translation>创建分支</translation>
    </message>
    <message>
        <source>The start of the run</source>
        <translation>训练任务的起点</translation>
    </message>
    <message>
        <source>%1, the best</source>
        <translation>%1，最佳</translation>
    </message>
    <message>
        <source>From</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>Folder on %1</source>
        <translation>%1 上的文件夹</translation>
    </message>
    <message>
        <source>As in this run</source>
        <translation>与此训练任务相同</translation>
    </message>
    <message>
        <source>Leave out %1</source>
        <translation>不使用 %1</translation>
    </message>
    <message>
        <source>Take the edits of %1</source>
        <translation>采用 %1 的编辑</translation>
    </message>
    <message>
        <source>Stop this run first, so that the branch has the device</source>
        <translation>先停止此训练任务，把设备让给分支</translation>
    </message>
    <message>
        <source>Branching</source>
        <translation>正在创建分支</translation>
    </message>
    <message>
        <source>Not saved</source>
        <translation>未保存</translation>
    </message>
    <message>
        <source>%1 exists. Choose another name.</source>
        <translation>%1 已存在。请换一个名称。</translation>
    </message>
    <message>
        <source>Copy and Edit the Template</source>
        <translation>复制并编辑模板</translation>
    </message>
    <message>
        <source>Edit the Template</source>
        <translation>编辑模板</translation>
    </message>
    <message>
        <source>“before” and “after” are written around a turn&apos;s text, and “stop” ends an answer. “default_system” takes the place of the model&apos;s own system text.</source>
        <translation>“before”和“after”写在轮次文本的前后，“stop”用于结束回答。“default_system”会取代模型自带的系统提示词。</translation>
    </message>
    <message>
        <source>Save and Use</source>
        <translation>保存并使用</translation>
    </message>
    <message>
        <source>Template</source>
        <translation>模板</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>What you had not saved is back. Ctrl+Z returns to the template.</source>
        <translation>未保存的内容已恢复。按 Ctrl+Z 可回到原模板。</translation>
    </message>
    <message>
        <source>dataset %1</source>
        <translation>数据集 %1</translation>
    </message>
    <message>
        <source>row %1</source>
        <translation>行 %1</translation>
    </message>
    <message>
        <source>rows %1</source>
        <translation>行 %1</translation>
    </message>
    <message>
        <source>Stage %1, start</source>
        <translation>阶段 %1，起点</translation>
    </message>
    <message>
        <source>Set the peak learning rate to %1</source>
        <translation>将峰值学习率设为 %1</translation>
    </message>
    <message>
        <source>Dropped %1</source>
        <translation>丢弃了%1</translation>
    </message>
    <message>
        <source>Restored %1</source>
        <translation>恢复了%1</translation>
    </message>
    <message>
        <source>Took the edits of %1</source>
        <translation>采用了 %1 的编辑</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Continued</source>
        <translation>已继续</translation>
    </message>
    <message>
        <source>Saved a checkpoint</source>
        <translation>保存了检查点</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Resumed</source>
        <translation>已续训</translation>
    </message>
    <message>
        <source>Branched from %1</source>
        <translation>从 %1 分支</translation>
    </message>
    <message>
        <source>After</source>
        <translation>训练进度</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>What</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>★ best</source>
        <translation>★ 最佳</translation>
    </message>
    <message>
        <source>end of the stage</source>
        <translation>阶段终点</translation>
    </message>
    <message>
        <source>kept for a branch</source>
        <translation>为分支保留</translation>
    </message>
    <message>
        <source>Validation loss</source>
        <translation>验证损失</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>All datasets</source>
        <translation>所有数据集</translation>
    </message>
    <message>
        <source>not finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>Stage %1, step %2</source>
        <translation>阶段 %1，第 %2 步</translation>
    </message>
    <message>
        <source>Wrote %1 of %2.</source>
        <translation>共 %2，已写出 %1 行。</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source> Held out for validation: %1.</source>
        <translation>留出用于验证：%1 行。</translation>
    </message>
    <message>
        <source>%1 %2</source>
        <translation>%1 %2</translation>
    </message>
    <message>
        <source> dropped.csv lists the others: %1.</source>
        <translation>其余的列在 dropped.csv 中：%1。</translation>
    </message>
    <message>
        <source>Export Data</source>
        <translation>导出数据</translation>
    </message>
    <message>
        <source>Writes the usable rows, with your edits, as new files. Dropped and excluded rows are listed with their reasons.</source>
        <translation>把可用的行连同你的编辑写成新文件。被丢弃和被排除的行会连同原因一并列出。</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>A new or empty folder</source>
        <translation>新建的或空的文件夹</translation>
    </message>
    <message>
        <source>Copy the pictures and videos, so that the folder can be moved</source>
        <translation>复制图片和视频，使文件夹可以移动</translation>
    </message>
    <message>
        <source>Write the held-out share as files of its own</source>
        <translation>把留出部分写成单独的文件</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Media</source>
        <translation>媒体</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>The data has not finished loading, or needs a model.</source>
        <translation>数据尚未加载完成，或还需要模型。</translation>
    </message>
    <message>
        <source>This stage has no usable rows to train on.</source>
        <translation>此阶段没有可用于训练的行。</translation>
    </message>
    <message>
        <source>An epoch: %1, %2 tokens (%3 supervised), %4, %5 of %6. The stage: %7.</source>
        <translation>每个 epoch：%1，%2 个 token（%3 个受监督），%4，%5，每步 %6。整个阶段：%7。</translation>
    </message>
    <message>
        <source>%1 pack</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1 packs</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1 step</source>
        <translation>%1 步</translation>
    </message>
    <message>
        <source>%1 steps</source>
        <translation>%1 步</translation>
    </message>
    <message>
        <source> %1 row is held out.</source>
        <translation>留出 %1 行。</translation>
    </message>
    <message>
        <source> %1 rows are held out.</source>
        <translation>留出 %1 行。</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>New token</source>
        <translation>新 token</translation>
    </message>
    <message>
        <source>Such as &lt;think&gt;</source>
        <translation>如 &lt;think&gt;</translation>
    </message>
    <message>
        <source>Kind of the new token</source>
        <translation>新 token 的类型</translation>
    </message>
    <message>
        <source>ordinary</source>
        <translation>普通</translation>
    </message>
    <message>
        <source>special</source>
        <translation>特殊</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>New tokens</source>
        <translation>新 token</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Id</source>
        <translation>ID</translation>
    </message>
    <message>
        <source>Add a token to try it before you save.</source>
        <translation>添加 token 后可先试用再保存。</translation>
    </message>
    <message>
        <source>Saving writes a copy that has them.</source>
        <translation>保存时会写出一份包含它们的副本。</translation>
    </message>
    <message>
        <source>%1, loss weight %2</source>
        <translation>%1，损失权重 %2</translation>
    </message>
    <message>
        <source>supervised</source>
        <translation>受监督</translation>
    </message>
    <message>
        <source>masked</source>
        <translation>已屏蔽</translation>
    </message>
    <message>
        <source>no target: the sample ends here</source>
        <translation>无预测目标：样本在此结束</translation>
    </message>
    <message>
        <source>target “%1”, id %2: %3</source>
        <translation>预测目标“%1”，ID %2：%3</translation>
    </message>
    <message>
        <source>system</source>
        <translation>系统</translation>
    </message>
    <message>
        <source>user</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>assistant</source>
        <translation>助手</translation>
    </message>
    <message>
        <source>tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>id %1 · %2 · bytes %3</source>
        <translation>ID %1 · %2 · 字节 %3</translation>
    </message>
    <message>
        <source>position %1</source>
        <translation>位置 %1</translation>
    </message>
    <message>
        <source>positions %1–%2</source>
        <translation>位置 %1–%2</translation>
    </message>
    <message>
        <source>from the template</source>
        <translation>来自模板</translation>
    </message>
    <message>
        <source>turn %1</source>
        <translation>第 %1 轮</translation>
    </message>
    <message>
        <source>image %1</source>
        <translation>图片 %1</translation>
    </message>
    <message>
        <source>switched off in the data</source>
        <translation>已在数据中停用</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>LoRA adapts a released model to these rows with little memory. It is set up with a held-out share and a length that fit them.</source>
        <translation>LoRA 只需很少的内存，就能让已发布的模型适应这些数据。留出比例和训练时长会按数据量自动设置。</translation>
    </message>
    <message>
        <source>Set Up LoRA</source>
        <translation>配置 LoRA</translation>
    </message>
    <message>
        <source>set up LoRA</source>
        <translation>配置 LoRA</translation>
    </message>
    <message>
        <source>The end token is supervised</source>
        <translation>结束 token 受监督</translation>
    </message>
    <message>
        <source>Every supervised answer ends with %1, as one token that is trained on. A length limit removes whole turns, and never an answer&apos;s end. Plain text, which has no end token, makes %2% of the supervised tokens.</source>
        <translation>每个受监督的回答都以 %1 结尾，它作为单个 token 参与训练。长度上限只会删去整轮，不会截掉回答的结尾。没有结束 token 的纯文本占受监督 token 的 %2%。</translation>
    </message>
    <message>
        <source>%1% of the supervised tokens are in rows that are read as plain text, as in the dataset %2. Such a row has no turns and no %3, so it teaches the model to write on. Say which fields hold the question and the answer, or train without that dataset.</source>
        <translation>%1% 的受监督 token 位于按纯文本读取的行中，例如数据集 %2。这类行没有轮次，也没有 %3，因此会教模型一直写下去。请指定问题和回答所在的字段，或不用该数据集训练。</translation>
    </message>
    <message>
        <source>Rows in which a control token is typed out: %1. In data it stays text, which the tokenizer splits into pieces, and none of those ends an answer.</source>
        <translation>把控制 token 直接写在文本中的行：%1。在数据中它只是文本，会被分词器拆成多个片段，而这些片段都不能结束回答。</translation>
    </message>
    <message>
        <source>The end token is not supervised</source>
        <translation>结束 token 未受监督</translation>
    </message>
    <message>
        <source>Rows whose answer repeats itself: %2 of %1 read.</source>
        <translation>已读取的 %1 行中，回答循环复读的有 %2 行。</translation>
    </message>
    <message>
        <source>Few answers repeat themselves</source>
        <translation>循环复读的回答很少</translation>
    </message>
    <message>
        <source>Answers repeat themselves</source>
        <translation>回答存在循环复读</translation>
    </message>
    <message>
        <source>A model learns such loops, and does not find its way out of them.</source>
        <translation>模型会学到这种循环，并且跳不出来。</translation>
    </message>
    <message>
        <source>The decoder is frozen</source>
        <translation>解码器被冻结</translation>
    </message>
    <message>
        <source>No stage trains the decoder, so one that did not end its answers before will hardly learn to. A LoRA stage teaches it.</source>
        <translation>没有哪个阶段训练解码器，因此原本不会结束回答的解码器很难学会。添加 LoRA 阶段即可教会它。</translation>
    </message>
    <message>
        <source>The end token&apos;s weights are frozen</source>
        <translation>结束 token 的权重被冻结</translation>
    </message>
    <message>
        <source>The template ends answers with %1, and the model knows %2 for that. Adapters leave the embedding and the head as they are, so %1 may never become the likeliest token.</source>
        <translation>模板用 %1 结束回答，而模型学过的是 %2。适配器不会改动嵌入层和输出头，因此 %1 可能永远不会成为概率最高的 token。</translation>
    </message>
    <message>
        <source>The decoder can learn the end token</source>
        <translation>解码器能学会结束 token</translation>
    </message>
    <message>
        <source>The decoder trains, and so do the weights of %1.</source>
        <translation>解码器参与训练，%1 的权重也参与训练。</translation>
    </message>
    <message>
        <source>The decoder has adapters, and knew %1 before.</source>
        <translation>解码器带有适配器，且此前已学过 %1。</translation>
    </message>
    <message>
        <source>Steps of the last stage: %1.</source>
        <translation>最后一个阶段的步数：%1。</translation>
    </message>
    <message>
        <source>Training is not too short</source>
        <translation>训练不算太短</translation>
    </message>
    <message>
        <source>Training is very short</source>
        <translation>训练过短</translation>
    </message>
    <message>
        <source>The end token is one of many in an answer, and often among the last learned.</source>
        <translation>结束 token 只是回答的众多 token 之一，往往最后才学会。</translation>
    </message>
    <message>
        <source>Answers are cut at %1 token. Rows with a longer one: %2 of %3.</source>
        <translation>回答在 %1 个 token 处截断。%3 行中有 %2 行的回答比这更长。</translation>
    </message>
    <message>
        <source>Answers are cut at %1 tokens. Rows with a longer one: %2 of %3.</source>
        <translation>回答在 %1 个 token 处截断。%3 行中有 %2 行的回答比这更长。</translation>
    </message>
    <message>
        <source>The limit leaves room for an answer</source>
        <translation>长度上限足以容纳回答</translation>
    </message>
    <message>
        <source>The limit comes before the end</source>
        <translation>回答结束前就达到了长度上限</translation>
    </message>
    <message>
        <source>The longest takes %1 tokens.</source>
        <translation>最长的有 %1 个 token。</translation>
    </message>
    <message>
        <source>The model has not learned the end token</source>
        <translation>模型尚未学会结束 token</translation>
    </message>
    <message>
        <source>Generation waits for %1, which this model began without: it is a base model, or the token was added. Training teaches it.</source>
        <translation>生成过程在等待 %1，而此模型起初并不认识它：它是基座模型，或该 token 是后加的。训练可以教会它。</translation>
    </message>
    <message>
        <source>Generation waits for the right token</source>
        <translation>生成过程等待的 token 正确</translation>
    </message>
    <message>
        <source>It stops at %1, which is what the model&apos;s template ends answers with.</source>
        <translation>它在 %1 处停止，这正是模型的模板用来结束回答的 token。</translation>
    </message>
    <message>
        <source>Generation waits for another token</source>
        <translation>生成过程等待的是另一个 token</translation>
    </message>
    <message>
        <source>The project&apos;s template stops at %1, and the model ends its answers with %2. That template holds wherever the model gets the project&apos;s rows.</source>
        <translation>项目的模板在 %1 处停止，而模型用 %2 结束回答。只要把项目的行交给模型，用的就是该模板。</translation>
    </message>
    <message>
        <source>Map Fields…</source>
        <translation>映射字段…</translation>
    </message>
    <message>
        <source>Leave the Dataset Out</source>
        <translation>不使用该数据集</translation>
    </message>
    <message>
        <source>List Them on the Curate Page</source>
        <translation>在“清洗”页中列出</translation>
    </message>
    <message>
        <source>Add a LoRA Stage</source>
        <translation>添加 LoRA 阶段</translation>
    </message>
    <message>
        <source>Train with the Model&apos;s Template</source>
        <translation>用模型的模板训练</translation>
    </message>
    <message>
        <source>Use the Model&apos;s Template</source>
        <translation>使用模型的模板</translation>
    </message>
    <message>
        <source>Raise the Limit</source>
        <translation>调高上限</translation>
    </message>
    <message>
        <source>Start a New Run…</source>
        <translation>新建训练任务…</translation>
    </message>
</context>
<context>
    <name>tilewright::AttentionView</name>
    <message>
        <source>Attention in the selected pack</source>
        <translation>所选序列包的注意力</translation>
    </message>
    <message>
        <source>Token %1 (row %2) attends to token %3 (row %4)</source>
        <translation>Token %1（行 %2）关注 token %3（行 %4）</translation>
    </message>
    <message>
        <source>Token %1 (row %2) cannot see token %3 (row %4)</source>
        <translation>Token %1（行 %2）看不到 token %3（行 %4）</translation>
    </message>
    <message>
        <source>Select a pack to see its attention.</source>
        <translation>选择一个序列包以查看其注意力。</translation>
    </message>
    <message>
        <source>Attention in pack %1</source>
        <translation>序列包 %1 的注意力</translation>
    </message>
    <message>
        <source>queries ↓   keys →</source>
        <translation>query ↓   key →</translation>
    </message>
</context>
<context>
    <name>tilewright::AugmentationView</name>
    <message>
        <source>A tile before and after augmentation</source>
        <translation>图块在增强前后的对比</translation>
    </message>
    <message>
        <source>Values change by %1 on average and %2 at most, of 255.</source>
        <translation>像素值平均变化 %1，最多变化 %2（满值 255）。</translation>
    </message>
    <message>
        <source>Before</source>
        <translation>增强前</translation>
    </message>
    <message>
        <source>After</source>
        <translation>增强后</translation>
    </message>
    <message>
        <source>Difference × %1</source>
        <translation>差异 × %1</translation>
    </message>
</context>
<context>
    <name>tilewright::BufferView</name>
    <message>
        <source>%1 token</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>%1 tile</source>
        <translation>%1 个图块</translation>
    </message>
    <message>
        <source>%1 tiles</source>
        <translation>%1 个图块</translation>
    </message>
    <message>
        <source>%1, %2 over</source>
        <translation>超出 %1、%2</translation>
    </message>
    <message>
        <source>%1 over</source>
        <translation>超出 %1</translation>
    </message>
    <message>
        <source>It is full of tokens, and leaves as pack %1.</source>
        <translation>它的 token 已满，作为序列包 %1 输出。</translation>
    </message>
    <message>
        <source>It is full of tiles, and leaves as pack %1.</source>
        <translation>它的图块已满，作为序列包 %1 输出。</translation>
    </message>
    <message>
        <source>That is one too many, so the one with the most tiles leaves as pack %1.</source>
        <translation>缓冲区多出一个，因此图块最多的那个作为序列包 %1 输出。</translation>
    </message>
    <message>
        <source>InternVL&apos;s open buffers</source>
        <translation>InternVL 正在填充的缓冲区</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>The sample before</source>
        <translation>上一个样本</translation>
    </message>
    <message>
        <source>Play</source>
        <translation>播放</translation>
    </message>
    <message>
        <source>Let the samples arrive by themselves</source>
        <translation>让样本自动依次到达</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>The next sample</source>
        <translation>下一个样本</translation>
    </message>
    <message>
        <source>Samples a second</source>
        <translation>每秒样本数</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/秒</translation>
    </message>
    <message>
        <source>Show Row</source>
        <translation>显示行</translation>
    </message>
    <message>
        <source>Select the row of this sample</source>
        <translation>选中此样本所在的行</translation>
    </message>
    <message>
        <source>Samples that have arrived</source>
        <translation>已到达的样本</translation>
    </message>
    <message>
        <source>Buffer</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>Tokens, of %1</source>
        <translation>Token ≤ %1</translation>
    </message>
    <message>
        <source>Tiles, of %1</source>
        <translation>图块 ≤ %1</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>opened for it</source>
        <translation>为它新开</translation>
    </message>
    <message>
        <source>takes it</source>
        <translation>接收</translation>
    </message>
    <message>
        <source>not asked</source>
        <translation>未尝试</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Row %1 (%2, %3) opens buffer %4.</source>
        <translation>行 %1（%2，%3）新开缓冲区 %4。</translation>
    </message>
    <message>
        <source>Row %1 (%2, %3) joins buffer %4.</source>
        <translation>行 %1（%2，%3）加入缓冲区 %4。</translation>
    </message>
    <message>
        <source>%1 pack has left so far.</source>
        <translation>目前已输出 %1 个包。</translation>
    </message>
    <message>
        <source>%1 packs have left so far.</source>
        <translation>目前已输出 %1 个包。</translation>
    </message>
    <message>
        <source>It is the last, so all open buffers leave as they are.</source>
        <translation>这是最后一个样本，所有未满的缓冲区按原样输出。</translation>
    </message>
</context>
<context>
    <name>tilewright::ChatPane</name>
    <message>
        <source>Take the selected row&apos;s picture and question, or add a picture and ask.</source>
        <translation>使用所选行的图片和问题，或添加图片后提问。</translation>
    </message>
    <message>
        <source>You</source>
        <translation>你</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
</context>
<context>
    <name>tilewright::ChatSession</name>
    <message>
        <source>The conversation ends here; the next message starts a new one.</source>
        <translation>对话到此结束；下一条消息将开始新对话。</translation>
    </message>
    <message>
        <source>Loading the model</source>
        <translation>正在加载模型</translation>
    </message>
    <message>
        <source>No answer; the model has not seen this message.</source>
        <translation>没有回答；模型未看到这条消息。</translation>
    </message>
    <message>
        <source>Cut at the limit of tokens.</source>
        <translation>已达 token 上限，回答被截断。</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>已停止。</translation>
    </message>
    <message>
        <source>Tokens: %1 read, %2 written</source>
        <translation>Token：输入 %1，输出 %2</translation>
    </message>
    <message>
        <source>, %1/s</source>
        <translation>，%1/秒</translation>
    </message>
</context>
<context>
    <name>tilewright::ChatView</name>
    <message>
        <source>Conversation</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Second conversation</source>
        <translation>第二个对话</translation>
    </message>
    <message>
        <source>Take the Next Row</source>
        <translation>使用下一行</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Enter sends; Shift+Enter starts a new line</source>
        <translation>Enter 发送；Shift+Enter 换行</translation>
    </message>
    <message>
        <source>Start a conversation with the pictures and first question of the selected row</source>
        <translation>用所选行的图片和第一个问题开始对话</translation>
    </message>
    <message>
        <source>Stop the answer. A second click ends the conversation and unloads the model.</source>
        <translation>停止回答。再点一次将结束对话并卸载模型。</translation>
    </message>
    <message>
        <source>Add Picture…</source>
        <translation>添加图片…</translation>
    </message>
    <message>
        <source>New Conversation</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>Take Row %1</source>
        <translation>使用行 %1</translation>
    </message>
    <message>
        <source>Take the Selected Row</source>
        <translation>使用所选行</translation>
    </message>
    <message>
        <source>Add a picture</source>
        <translation>添加图片</translation>
    </message>
    <message>
        <source>Remove Picture</source>
        <translation>移除图片</translation>
    </message>
    <message>
        <source>Remove %1 Pictures</source>
        <translation>移除 %1 张图片</translation>
    </message>
</context>
<context>
    <name>tilewright::ColumnList</name>
    <message>
        <source>Row %1: %2
%3

</source>
        <translation>行 %1：%2
%3

</translation>
    </message>
    <message>
        <source>`tilewright curate scores --unreadable` lists all %1.</source>
        <translation>`tilewright curate scores --unreadable` 可列出全部 %1 条。</translation>
    </message>
    <message>
        <source>Replies Without a Score…</source>
        <translation>没有评分的回复…</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>Columns of scores</source>
        <translation>评分列</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>No score</source>
        <translation>无评分</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Made by</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Show the Rows Under %1</source>
        <translation>显示低于 %1 的行</translation>
    </message>
    <message>
        <source>Replies Without a Score</source>
        <translation>没有评分的回复</translation>
    </message>
    <message>
        <source>Delete Scores</source>
        <translation>删除评分</translation>
    </message>
    <message>
        <source>Delete the column %1? This cannot be undone.</source>
        <translation>删除列 %1？此操作无法撤销。</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
</context>
<context>
    <name>tilewright::CommandDialog</name>
    <message>
        <source>Prompts for %1</source>
        <translation>%1 的提示词</translation>
    </message>
    <message>
        <source>Each dataset names its domain in its settings. Type a new name to add one. The row takes the place of {conversation}, and the reply should end in &quot;Score: N&quot;, from 0 to 10.</source>
        <translation>每个数据集在其设置中指定所属领域。输入新名称即可添加领域。{conversation} 会替换为该行内容，回复应以 &quot;Score: N&quot; 结尾，N 为 0 到 10。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Domain</source>
        <translation>领域</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>Wrote %1 (%2). Copy the whole folder to the other machine.</source>
        <translation>已写出 %1（%2）。请把整个文件夹复制到另一台机器。</translation>
    </message>
    <message>
        <source>Bundling</source>
        <translation>正在归集</translation>
    </message>
    <message>
        <source>Bundle the Project</source>
        <translation>归集项目</translation>
    </message>
    <message>
        <source>Copies the project with its rows, media, edits, scores and model into one folder, which opens on any other machine.</source>
        <translation>把项目连同其数据行、媒体、编辑、评分和模型复制到一个文件夹中，可在任何其他机器上打开。</translation>
    </message>
    <message>
        <source>Bundle</source>
        <translation>归集</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>A new or empty folder</source>
        <translation>新建的或空的文件夹</translation>
    </message>
    <message>
        <source>Copy the weights of a model that is a folder here</source>
        <translation>模型是本机文件夹时，复制其权重</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Files from Elsewhere</source>
        <translation>其他位置的文件</translation>
    </message>
    <message>
        <source>The rows name these files, which lie outside their dataset&apos;s media folder. Copy them only if they belong to the data: whoever gets the folder gets them too.</source>
        <translation>数据行引用的这些文件位于数据集的媒体文件夹之外。请只在它们确属数据时才复制：拿到该文件夹的人也会拿到它们。</translation>
    </message>
    <message>
        <source>Copy Them</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>%1 file</source>
        <translation>%1 个文件</translation>
    </message>
    <message>
        <source>%1 files</source>
        <translation>%1 个文件</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>tilewright::CommandStatus</name>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
</context>
<context>
    <name>tilewright::CorpusPanel</name>
    <message>
        <source>Stage %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>All datasets</source>
        <translation>所有数据集</translation>
    </message>
    <message>
        <source>Used</source>
        <translation>已使用</translation>
    </message>
    <message>
        <source>Changed</source>
        <translation>已改动</translation>
    </message>
    <message>
        <source>Excluded</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
</context>
<context>
    <name>tilewright::CuratePage</name>
    <message>
        <source>Compare Again</source>
        <translation>重新比较</translation>
    </message>
    <message>
        <source>change %1</source>
        <translation>更改 %1</translation>
    </message>
    <message>
        <source>Rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>JSON Fields</source>
        <translation>JSON 字段</translation>
    </message>
    <message>
        <source>Second histogram</source>
        <translation>第二个直方图</translation>
    </message>
    <message>
        <source>First histogram</source>
        <translation>第一个直方图</translation>
    </message>
    <message>
        <source>Reading the text</source>
        <translation>正在读取文本</translation>
    </message>
    <message>
        <source>Searching the text</source>
        <translation>正在搜索文本</translation>
    </message>
    <message>
        <source>Reading the JSON answers</source>
        <translation>正在读取 JSON 回答</translation>
    </message>
    <message>
        <source>Edited rows have been compared only with the rows that they were like before.</source>
        <translation>编辑过的行只与此前和它们相似的行做了比较。</translation>
    </message>
    <message>
        <source>Drop the Flagged</source>
        <translation>丢弃被标记的行</translation>
    </message>
    <message>
        <source>Drop the Listed</source>
        <translation>丢弃列出的行</translation>
    </message>
    <message>
        <source>Drops the listed rows that the rule flags. Rows that you kept stay, as does one of each group of duplicates.</source>
        <translation>丢弃列表中被该规则标记的行。你保留的行不受影响，每组重复项也会留下一行。</translation>
    </message>
    <message>
        <source>Drops the listed rows, with the filter as the reason. Rows that you kept stay.</source>
        <translation>丢弃列出的行，并以筛选条件作为原因。你保留的行不受影响。</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>, in %1 group</source>
        <translation>，共 %1 组</translation>
    </message>
    <message>
        <source>, in %1 groups</source>
        <translation>，共 %1 组</translation>
    </message>
    <message>
        <source>The rows appear here once the data is open and has been read.</source>
        <translation>数据打开并读取完毕后，各行将显示在这里。</translation>
    </message>
    <message>
        <source>No row matches the filter.</source>
        <translation>没有符合筛选条件的行。</translation>
    </message>
    <message>
        <source>Show All Rows</source>
        <translation>显示所有行</translation>
    </message>
    <message>
        <source>Go On to the Mixture</source>
        <translation>前往数据配比</translation>
    </message>
</context>
<context>
    <name>tilewright::Curation</name>
    <message>
        <source>Stopped. Press Enter in the filter to go on.</source>
        <translation>已停止。在筛选框中按 Enter 可继续。</translation>
    </message>
</context>
<context>
    <name>tilewright::CurveControls</name>
    <message>
        <source>Plots</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Log Scale</source>
        <translation>对数刻度</translation>
    </message>
    <message>
        <source>Smoothing</source>
        <translation>平滑</translation>
    </message>
    <message>
        <source>A moving average within each stage. The pale line shows the values themselves.</source>
        <translation>各阶段内的滑动平均。浅色线为原始值。</translation>
    </message>
    <message>
        <source>%1 steps</source>
        <translation>%1 步</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Log scale</source>
        <translation>对数刻度</translation>
    </message>
    <message>
        <source>For losses and gradient norms</source>
        <translation>用于损失和梯度范数</translation>
    </message>
    <message>
        <source>Datasets</source>
        <translation>数据集</translation>
    </message>
</context>
<context>
    <name>tilewright::CurveExport</name>
    <message>
        <source>Export the Curves</source>
        <translation>导出曲线</translation>
    </message>
    <message>
        <source>Pictures (*.png)</source>
        <translation>图片 (*.png)</translation>
    </message>
    <message>
        <source>Documents (*.pdf)</source>
        <translation>文档 (*.pdf)</translation>
    </message>
    <message>
        <source>Tables (*.csv)</source>
        <translation>表格 (*.csv)</translation>
    </message>
    <message>
        <source>Writing %1: %2%</source>
        <translation>正在写入 %1：%2%</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>已写出 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::CurvePlot</name>
    <message>
        <source>Curves</source>
        <translation>曲线</translation>
    </message>
    <message>
        <source>The arrow keys move the cursor, and Enter chooses its step.</source>
        <translation>用方向键移动光标，按 Enter 选中光标所在的步。</translation>
    </message>
</context>
<context>
    <name>tilewright::CurvesView</name>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>Previous Spike</source>
        <translation>上一个尖峰</translation>
    </message>
    <message>
        <source>Next Spike</source>
        <translation>下一个尖峰</translation>
    </message>
    <message>
        <source>‹ Spike</source>
        <translation>‹ 尖峰</translation>
    </message>
    <message>
        <source>Spike ›</source>
        <translation>尖峰 ›</translation>
    </message>
    <message>
        <source>Zoom In</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Zoom Out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Show All Steps</source>
        <translation>显示所有步</translation>
    </message>
    <message>
        <source>All Steps</source>
        <translation>所有步</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Plots as PNG…</source>
        <translation>图表导出为 PNG…</translation>
    </message>
    <message>
        <source>Plots as PDF…</source>
        <translation>图表导出为 PDF…</translation>
    </message>
    <message>
        <source>Values as CSV…</source>
        <translation>数值导出为 CSV…</translation>
    </message>
    <message>
        <source>With Another Run…</source>
        <translation>与另一个训练任务…</translation>
    </message>
    <message>
        <source>Differences…</source>
        <translation>差异…</translation>
    </message>
    <message>
        <source>Remove %1</source>
        <translation>移除 %1</translation>
    </message>
    <message>
        <source>Choose a Run to Compare With</source>
        <translation>选择要对比的训练任务</translation>
    </message>
    <message>
        <source>%1 is not the folder of a run: it has no run.json.</source>
        <translation>%1 不是训练任务的文件夹：其中没有 run.json。</translation>
    </message>
    <message>
        <source>Reading the run…</source>
        <translation>正在读取训练任务…</translation>
    </message>
    <message>
        <source>The loss of every step is drawn here while the model trains.</source>
        <translation>模型训练时，每一步的损失都会绘制在这里。</translation>
    </message>
</context>
<context>
    <name>tilewright::DesktopScheme</name>
    <message>
        <source>&amp;Theme</source>
        <translation>主题(&amp;T)</translation>
    </message>
    <message>
        <source>As the D&amp;esktop</source>
        <translation>跟随桌面(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>深色(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Zoom</source>
        <translation>缩放(&amp;Z)</translation>
    </message>
    <message>
        <source>%1%</source>
        <translation>%1%</translation>
    </message>
    <message>
        <source>Lan&amp;guage</source>
        <translation>语言 / Language(&amp;G)</translation>
    </message>
</context>
<context>
    <name>tilewright::DifferenceDialog</name>
    <message>
        <source>Change in mid-run</source>
        <translation>训练中途的变更</translation>
    </message>
    <message>
        <source>Edits</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Datasets</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Differences Between Runs</source>
        <translation>训练任务之间的差异</translation>
    </message>
    <message>
        <source>Differences between the runs</source>
        <translation>训练任务之间的差异</translation>
    </message>
    <message>
        <source>It takes two runs to compare.</source>
        <translation>对比需要两个训练任务。</translation>
    </message>
    <message>
        <source>Compare With Run…</source>
        <translation>与训练任务对比…</translation>
    </message>
    <message>
        <source>The runs&apos; settings and changes do not differ.</source>
        <translation>各训练任务的设置和变更没有差异。</translation>
    </message>
    <message>
        <source>Where</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>What</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>project</source>
        <translation>项目</translation>
    </message>
    <message>
        <source>–</source>
        <translation>–</translation>
    </message>
</context>
<context>
    <name>tilewright::Document</name>
    <message>
        <source>choose model</source>
        <translation>选择模型</translation>
    </message>
    <message>
        <source>choose template</source>
        <translation>选择模板</translation>
    </message>
    <message>
        <source>reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Loading was stopped.</source>
        <translation>加载已停止。</translation>
    </message>
    <message>
        <source>%1 is no project file of yours to replace: datasets, meta files and runs are never changed. Choose another name.</source>
        <translation>%1 不是可以覆盖的项目文件：数据集、meta 文件和训练任务绝不会被改动。请换一个名称。</translation>
    </message>
    <message>
        <source>%1 has changed since it was read. Take the changes with File &gt; Reload the Data, or save under another name.</source>
        <translation>%1 在读取后已被修改。请用“文件 &gt; 重新加载数据”载入修改，或另存为其他名称。</translation>
    </message>
    <message>
        <source>That changes no row.</source>
        <translation>没有任何行因此改变。</translation>
    </message>
    <message>
        <source>Saved: %1</source>
        <translation>已保存：%1</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Editing</source>
        <translation>正在编辑</translation>
    </message>
    <message>
        <source>Going through %1 rows…</source>
        <translation>正在处理 %1 行…</translation>
    </message>
    <message>
        <source>add dataset</source>
        <translation>添加数据集</translation>
    </message>
    <message>
        <source>The edit was not made.

%1</source>
        <translation>未能完成编辑。

%1</translation>
    </message>
</context>
<context>
    <name>tilewright::DocumentNotice</name>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Undo the Change</source>
        <translation>撤销更改</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Open Something Else…</source>
        <translation>打开其他内容…</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>正在读取</translation>
    </message>
    <message>
        <source>Model folder or Hugging Face name</source>
        <translation>模型文件夹或 Hugging Face 名称</translation>
    </message>
    <message>
        <source>A model&apos;s folder, or its Hugging Face name: owner/name</source>
        <translation>模型的文件夹，或其 Hugging Face 名称：owner/name</translation>
    </message>
    <message>
        <source>Use This Model</source>
        <translation>使用此模型</translation>
    </message>
    <message>
        <source>Choose a Model Folder…</source>
        <translation>选择模型文件夹…</translation>
    </message>
    <message>
        <source>Assemble a Model…</source>
        <translation>组装模型…</translation>
    </message>
    <message>
        <source>Choose a Model Folder</source>
        <translation>选择模型文件夹</translation>
    </message>
    <message>
        <source>No data is open</source>
        <translation>未打开数据</translation>
    </message>
    <message>
        <source>Open a project, an InternVL meta file or a dataset.</source>
        <translation>请打开项目、InternVL meta 文件或数据集。</translation>
    </message>
    <message>
        <source>Which model is this data for?</source>
        <translation>这些数据用于哪个模型？</translation>
    </message>
    <message>
        <source>Tokens and tiles depend on the model. To look at the data, its config and tokenizer are enough, and they are all that a Hugging Face name downloads now.</source>
        <translation>Token 和图块取决于模型。查看数据只需模型的配置和分词器，填写 Hugging Face 名称时目前也只下载这两样。</translation>
    </message>
    <message>
        <source>Download this project&apos;s model?</source>
        <translation>下载此项目的模型？</translation>
    </message>
    <message>
        <source>The project names %1, which is not on this computer. Download fetches its config and tokenizer from Hugging Face. You can also choose another model.</source>
        <translation>项目指定的 %1 不在本机上。点击“下载”将从 Hugging Face 获取其配置和分词器。也可以选择其他模型。</translation>
    </message>
    <message>
        <source>Which chat template does this model use?</source>
        <translation>此模型使用哪个对话模板？</translation>
    </message>
    <message>
        <source>A template says how turns are written out, and this model&apos;s is not one that Tilewright knows. Choose the one that it was trained with, or a template file of your own. A base model takes any whose tokens it has.</source>
        <translation>模板决定各轮次如何写成文本，而 Tilewright 不认识此模型的模板。请选择它训练时所用的模板，或你自己的模板文件。基座模型只要具备相应的 token，就可使用任意模板。</translation>
    </message>
    <message>
        <source>Not loaded: the panels show the data as it was</source>
        <translation>未加载：各面板显示的仍是之前的数据</translation>
    </message>
    <message>
        <source>The data is not loaded</source>
        <translation>数据未加载</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
    <message>
        <source>The first time, every row is read and indexed.</source>
        <translation>首次打开时会读取每一行并建立索引。</translation>
    </message>
    <message>
        <source>Open Data…</source>
        <translation>打开数据…</translation>
    </message>
</context>
<context>
    <name>tilewright::EditPanel</name>
    <message>
        <source>Apply (Ctrl+Return)</source>
        <translation>应用（Ctrl+Return）</translation>
    </message>
    <message>
        <source>Revert (Esc)</source>
        <translation>还原（Esc）</translation>
    </message>
    <message>
        <source>Turns</source>
        <translation>轮次</translation>
    </message>
    <message>
        <source>Ticked answers are trained on. Space switches one, Return edits it, Esc goes back.</source>
        <translation>勾选的回答参与训练。空格键切换，Return 编辑，Esc 返回。</translation>
    </message>
    <message>
        <source>Text of the turn</source>
        <translation>轮次的文本</translation>
    </message>
    <message>
        <source>Tokens after the edit</source>
        <translation>编辑后的 token</translation>
    </message>
    <message>
        <source>Row %1</source>
        <translation>行 %1</translation>
    </message>
    <message>
        <source>Like this the row cannot train: %1</source>
        <translation>此行这样无法训练：%1</translation>
    </message>
    <message>
        <source>Rows can be edited once all have been read.</source>
        <translation>所有行读取完毕后才能编辑。</translation>
    </message>
    <message>
        <source>Select a row to edit it.</source>
        <translation>选择一行进行编辑。</translation>
    </message>
    <message>
        <source>This row cannot be read as turns. Drop it, or mend it in its file.</source>
        <translation>此行无法解析为轮次。请丢弃它，或在其文件中修正。</translation>
    </message>
    <message>
        <source>%1 %2: %3</source>
        <translation>%1 %2：%3</translation>
    </message>
    <message>
        <source>Rejected</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>Row %1 · %2</source>
        <translation>行 %1 · %2</translation>
    </message>
    <message>
        <source> · %1</source>
        <translation> · %1</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>The row that you were editing has changed since. Your unfinished text was:

%1</source>
        <translation>你正在编辑的行此后已有变化。未完成的文本如下：

%1</translation>
    </message>
    <message>
        <source>The edit that you had not finished is back.</source>
        <translation>未完成的编辑已恢复。</translation>
    </message>
</context>
<context>
    <name>tilewright::EvalTab</name>
    <message>
        <source>Predictions</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>得分</translation>
    </message>
    <message>
        <source>Beside</source>
        <translation>对照</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Prediction</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>The model writes each row&apos;s last answer, which is graded against the true one.</source>
        <translation>模型生成每行的最后一个回答，并对照标准答案评分。</translation>
    </message>
    <message>
        <source>Data to evaluate</source>
        <translation>待评测的数据</translation>
    </message>
    <message>
        <source>Folder of pictures</source>
        <translation>图片文件夹</translation>
    </message>
    <message>
        <source>Evaluate</source>
        <translation>评测</translation>
    </message>
    <message>
        <source>Save Predictions…</source>
        <translation>保存预测…</translation>
    </message>
    <message>
        <source>Rows to evaluate</source>
        <translation>待评测的行</translation>
    </message>
    <message>
        <source>Held-out rows</source>
        <translation>留出行</translation>
    </message>
    <message>
        <source>All of the project&apos;s rows</source>
        <translation>项目的所有行</translation>
    </message>
    <message>
        <source>A data file</source>
        <translation>数据文件</translation>
    </message>
    <message>
        <source>A folder of pictures</source>
        <translation>图片文件夹</translation>
    </message>
    <message>
        <source>Question for each picture</source>
        <translation>对每张图片的提问</translation>
    </message>
    <message>
        <source>Most tokens</source>
        <translation>最大 token 数</translation>
    </message>
    <message>
        <source>No project is open; choose a data file or a folder.</source>
        <translation>未打开项目；请选择数据文件或文件夹。</translation>
    </message>
    <message>
        <source>Evaluating</source>
        <translation>正在评测</translation>
    </message>
    <message>
        <source>Save the predictions of %1</source>
        <translation>保存 %1 的预测</translation>
    </message>
    <message>
        <source>Saved to %1</source>
        <translation>已保存到 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::ExampleView</name>
    <message>
        <source>Row of the preview</source>
        <translation>预览的行</translation>
    </message>
    <message>
        <source>Row </source>
        <translation>行 </translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>⚠ problem</source>
        <translation>⚠ 有问题</translation>
    </message>
    <message>
        <source>rejected</source>
        <translation>被拒</translation>
    </message>
</context>
<context>
    <name>tilewright::ExplainJob</name>
    <message>
        <source>Step</source>
        <translation>单步详情</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>The last %1 spikes</source>
        <translation>最近 %1 个尖峰</translation>
    </message>
    <message>
        <source>%1 spike</source>
        <translation>%1 个尖峰</translation>
    </message>
    <message>
        <source>%1 spikes</source>
        <translation>%1 个尖峰</translation>
    </message>
    <message>
        <source>Dropping</source>
        <translation>正在丢弃</translation>
    </message>
    <message>
        <source>Restoring</source>
        <translation>正在恢复</translation>
    </message>
    <message>
        <source>the rest of this run</source>
        <translation>此训练任务的剩余部分</translation>
    </message>
    <message>
        <source>the next branch</source>
        <translation>下一个分支</translation>
    </message>
    <message>
        <source>high loss in %1</source>
        <translation>在 %1 中损失过高</translation>
    </message>
    <message>
        <source>The project was not changed: %1</source>
        <translation>项目未更改：%1</translation>
    </message>
    <message>
        <source>Dropped %1 from %2.</source>
        <translation>已从%2中丢弃 %1。</translation>
    </message>
    <message>
        <source>Restored %1 in %2.</source>
        <translation>已在%2中恢复 %1。</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>Saving and stopping</source>
        <translation>正在保存并停止</translation>
    </message>
</context>
<context>
    <name>tilewright::FieldTable</name>
    <message>
        <source>Fields</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>Field</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>取值数</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精确率</translation>
    </message>
    <message>
        <source>Recall</source>
        <translation>召回率</translation>
    </message>
    <message>
        <source>F1</source>
        <translation>F1</translation>
    </message>
    <message>
        <source>Precision beside</source>
        <translation>对照精确率</translation>
    </message>
    <message>
        <source>Recall beside</source>
        <translation>对照召回率</translation>
    </message>
</context>
<context>
    <name>tilewright::FieldTree</name>
    <message>
        <source>Fields of the answer</source>
        <translation>回答的各字段</translation>
    </message>
    <message>
        <source>Field of the answer</source>
        <translation>回答的字段</translation>
    </message>
    <message>
        <source>In</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Example</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>The share of the labels that have the field</source>
        <translation>含有该字段的标注所占的比例</translation>
    </message>
    <message>
        <source> [ ]</source>
        <translation> [ ]</translation>
    </message>
    <message>
        <source>%1%</source>
        <translation>%1%</translation>
    </message>
</context>
<context>
    <name>tilewright::FieldView</name>
    <message>
        <source>(whole answer)</source>
        <translation>（整个回答）</translation>
    </message>
    <message>
        <source>%1 (odd)</source>
        <translation>%1（异常）</translation>
    </message>
    <message>
        <source>odd</source>
        <translation>异常</translation>
    </message>
    <message>
        <source>Fields of the JSON answers</source>
        <translation>JSON 回答的字段</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>已停止。</translation>
    </message>
    <message>
        <source>Read the Answers</source>
        <translation>读取回答</translation>
    </message>
    <message>
        <source>Reading the answers…</source>
        <translation>正在读取回答…</translation>
    </message>
    <message>
        <source>all odd rows</source>
        <translation>所有异常行</translation>
    </message>
    <message>
        <source>No dataset&apos;s answers are JSON.</source>
        <translation>没有哪个数据集的回答是 JSON。</translation>
    </message>
</context>
<context>
    <name>tilewright::FilmStrip</name>
    <message>
        <source>Page %1</source>
        <translation>第 %1 页</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>Frame %1</source>
        <translation>第 %1 帧</translation>
    </message>
    <message>
        <source>Pages or frames</source>
        <translation>页面或帧</translation>
    </message>
</context>
<context>
    <name>tilewright::FilterBar</name>
    <message>
        <source>Order</source>
        <translation>排序</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Search or filter:  sorry   &quot;as an AI&quot;   /regex/   tokens&gt;2000   rule:any   -verdict:kept</source>
        <translation>搜索或筛选：  抱歉   &quot;as an AI&quot;   /regex/   tokens&gt;2000   rule:any   -verdict:kept</translation>
    </message>
    <message>
        <source>Terms must all hold; also or, not, - and ( ).
Text: word, &quot;some words&quot;, exact:Word, /regex/, /regex/i, question:…, answer:…, file:…
Figures: tokens&gt;2000, tiles=1..4, loss:none
dataset:NAME, rule:NAME, finding:CODE, verdict:kept, tag:NAME, is:edited, filter:SAVED
field:total=missing, like:ROW, same-input:ROW, same-picture:ROW</source>
        <translation>各条件须同时成立；也可用 or、not、- 和 ( )。
文本：word, &quot;some words&quot;, exact:Word, /regex/, /regex/i, question:…, answer:…, file:…
指标：tokens&gt;2000, tiles=1..4, loss:none
dataset:名称, rule:名称, finding:代码, verdict:kept, tag:名称, is:edited, filter:已存筛选
field:total=missing, like:行号, same-input:行号, same-picture:行号</translation>
    </message>
    <message>
        <source>Filters</source>
        <translation>筛选器</translation>
    </message>
    <message>
        <source>Grouping</source>
        <translation>分组</translation>
    </message>
    <message>
        <source>Single rows</source>
        <translation>不分组</translation>
    </message>
    <message>
        <source>Duplicates</source>
        <translation>完全重复</translation>
    </message>
    <message>
        <source>Near-duplicates</source>
        <translation>近似重复</translation>
    </message>
    <message>
        <source>Conflicts</source>
        <translation>冲突</translation>
    </message>
    <message>
        <source>Highest first</source>
        <translation>降序</translation>
    </message>
    <message>
        <source>Highest or lowest first</source>
        <translation>降序或升序</translation>
    </message>
    <message>
        <source>by</source>
        <translation>排序</translation>
    </message>
    <message>
        <source>Wall</source>
        <translation>图墙</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Save This Filter…</source>
        <translation>保存此筛选器…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>remove a filter</source>
        <translation>移除筛选器</translation>
    </message>
    <message>
        <source>Flagged by Any Rule</source>
        <translation>被任一规则标记</translation>
    </message>
    <message>
        <source>With Findings</source>
        <translation>有数据问题</translation>
    </message>
    <message>
        <source>Not Reviewed</source>
        <translation>未审核</translation>
    </message>
    <message>
        <source>Dropped</source>
        <translation>已丢弃</translation>
    </message>
    <message>
        <source>Edited</source>
        <translation>已编辑</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Save the Filter</source>
        <translation>保存筛选器</translation>
    </message>
    <message>
        <source>Its name in the project:</source>
        <translation>在项目中的名称：</translation>
    </message>
    <message>
        <source>save a filter</source>
        <translation>保存筛选器</translation>
    </message>
</context>
<context>
    <name>tilewright::FoundModel</name>
    <message>
        <source>, </source>
        <translation>、</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Group</source>
        <translation>组</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Differs in</source>
        <translation>不同之处</translation>
    </message>
    <message>
        <source>Remarks</source>
        <translation>备注</translation>
    </message>
</context>
<context>
    <name>tilewright::FoundViews</name>
    <message>
        <source>Rows found</source>
        <translation>找到的行</translation>
    </message>
    <message>
        <source>Wall of rows</source>
        <translation>各行的图墙</translation>
    </message>
</context>
<context>
    <name>tilewright::GenerationsView</name>
    <message>
        <source>The fixed rows</source>
        <translation>固定行</translation>
    </message>
    <message>
        <source>The run answers a few fixed rows as it trains; none has come yet. The settings “Sample rows” and “Sample every” say how many, and how often.</source>
        <translation>训练过程中模型会回答几条固定行，目前还没有结果。数量和频率由“示例行数”和“示例间隔”设置决定。</translation>
    </message>
    <message>
        <source>Answers over time</source>
        <translation>回答随训练的变化</translation>
    </message>
    <message>
        <source>%1, held out</source>
        <translation>%1，留出</translation>
    </message>
    <message>
        <source>%1, trained on</source>
        <translation>%1，参与训练</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Expected answer  ←  question</source>
        <translation>期望回答  ←  问题</translation>
    </message>
    <message>
        <source>✓ yes</source>
        <translation>✓ 是</translation>
    </message>
    <message>
        <source>✗ no</source>
        <translation>✗ 否</translation>
    </message>
    <message>
        <source>After</source>
        <translation>训练进度</translation>
    </message>
    <message>
        <source>As expected</source>
        <translation>符合期望</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
</context>
<context>
    <name>tilewright::GradeTable</name>
    <message>
        <source>Grades</source>
        <translation>评测指标</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Excluded</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>Exact match</source>
        <translation>完全匹配</translation>
    </message>
    <message>
        <source>ANLS</source>
        <translation>ANLS</translation>
    </message>
    <message>
        <source>Character errors</source>
        <translation>字符错误率</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>JSON parses</source>
        <translation>JSON 可解析</translation>
    </message>
    <message>
        <source>Field F1</source>
        <translation>字段 F1</translation>
    </message>
</context>
<context>
    <name>tilewright::GridView</name>
    <message>
        <source>The image in the selected grid</source>
        <translation>所选网格中的图片</translation>
    </message>
    <message>
        <source>Grids</source>
        <translation>网格</translation>
    </message>
    <message>
        <source>Grid</source>
        <translation>网格</translation>
    </message>
    <message>
        <source>Ratio</source>
        <translation>宽高比</translation>
    </message>
    <message>
        <source>Off by</source>
        <translation>偏差</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>审核结论</translation>
    </message>
    <message>
        <source>The limit is %1 now. Select another to see what it would cost this row and the whole project.</source>
        <translation>当前上限为 %1。选择其他上限，可查看此行和整个项目的开销。</translation>
    </message>
    <message>
        <source>%1%</source>
        <translation>%1%</translation>
    </message>
    <message>
        <source>Limit</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>Tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Scale</source>
        <translation>缩放</translation>
    </message>
    <message>
        <source>The project&apos;s cost is known once all rows are read.</source>
        <translation>所有行读取完毕后才能得出项目的开销。</translation>
    </message>
    <message>
        <source>Planning all rows with a limit of %1…</source>
        <translation>正在按上限 %1 规划所有行…</translation>
    </message>
</context>
<context>
    <name>tilewright::HeatView</name>
    <message>
        <source>Legend: the stronger the colour, the higher the loss</source>
        <translation>图例：颜色越深，损失越高</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>not scored</source>
        <translation>未评分</translation>
    </message>
    <message>
        <source>Alternatives</source>
        <translation>候选</translation>
    </message>
    <message>
        <source>“%1” at position %2: %3</source>
        <translation>位置 %2 的“%1”：%3</translation>
    </message>
    <message>
        <source>Loss by token</source>
        <translation>逐 token 损失</translation>
    </message>
</context>
<context>
    <name>tilewright::HistogramPanel</name>
    <message>
        <source>%1&apos;s figure</source>
        <translation>%1的指标</translation>
    </message>
    <message>
        <source>Not measured yet</source>
        <translation>尚未测量</translation>
    </message>
    <message>
        <source>No row has this figure</source>
        <translation>没有哪一行有此指标</translation>
    </message>
</context>
<context>
    <name>tilewright::HistogramView</name>
    <message>
        <source>From %1 to under %2: %3 listed of %4</source>
        <translation>%1 至 %2（不含）：共 %4，列出 %3</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
</context>
<context>
    <name>tilewright::ImagePanel</name>
    <message>
        <source>Boxes</source>
        <translation>标注框</translation>
    </message>
    <message>
        <source>Augmented</source>
        <translation>增强后</translation>
    </message>
    <message>
        <source>What is shown of the image</source>
        <translation>图片的显示内容</translation>
    </message>
    <message>
        <source>Tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>Why this grid</source>
        <translation>为何选此网格</translation>
    </message>
    <message>
        <source>Other limits</source>
        <translation>其他上限</translation>
    </message>
    <message>
        <source>Before and after</source>
        <translation>前后对比</translation>
    </message>
    <message>
        <source>Tile</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>Tile </source>
        <translation>图块 </translation>
    </message>
    <message>
        <source>Epoch</source>
        <translation>Epoch</translation>
    </message>
    <message>
        <source>Each epoch draws its augmentation anew.</source>
        <translation>每个 epoch 都会重新随机增强。</translation>
    </message>
    <message>
        <source>Epoch </source>
        <translation>Epoch </translation>
    </message>
    <message>
        <source>The row&apos;s images</source>
        <translation>此行的图片</translation>
    </message>
    <message>
        <source>Draw the grounding boxes of the answers, and dashed those of the questions.</source>
        <translation>绘制回答中的定位框，问题中的定位框用虚线绘制。</translation>
    </message>
    <message>
        <source>Show the tiles as the first stage&apos;s first epoch gets them. Needs a video, or a dataset with JPEG augmentation.</source>
        <translation>显示第一阶段第一个 epoch 实际得到的图块。需要视频，或启用了 JPEG 增强的数据集。</translation>
    </message>
    <message>
        <source>Select a row to see its images.</source>
        <translation>选择一行以查看其图片。</translation>
    </message>
    <message>
        <source>This row is text only, and needs no tile.</source>
        <translation>此行是纯文本，不需要图块。</translation>
    </message>
    <message>
        <source>This row&apos;s tiles are the same in every epoch. To vary them, switch on JPEG augmentation for its dataset under Settings.</source>
        <translation>此行的图块在每个 epoch 都相同。要让它们变化，请在“设置”中为其数据集启用 JPEG 增强。</translation>
    </message>
    <message>
        <source>Show the Tiles</source>
        <translation>显示图块</translation>
    </message>
</context>
<context>
    <name>tilewright::ImportDialog</name>
    <message>
        <source>
  … unmatched.jsonl will list them all</source>
        <translation>
  …完整列表见 unmatched.jsonl</translation>
    </message>
    <message>
        <source>%1 with %2</source>
        <translation>%1 与 %2</translation>
    </message>
    <message>
        <source>The answer is empty, so the picture counts as unlabelled.</source>
        <translation>回答为空，因此该图片视为未标注。</translation>
    </message>
    <message>
        <source>Pictures</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>A folder of pictures or PDFs, which may have folders inside</source>
        <translation>存放图片或 PDF 的文件夹，可含子文件夹</translation>
    </message>
    <message>
        <source>Labels</source>
        <translation>标注</translation>
    </message>
    <message>
        <source>A JSON, JSON Lines, CSV or Parquet file, or a folder of .json or .txt files</source>
        <translation>JSON、JSON Lines、CSV 或 Parquet 文件，或存放 .json 或 .txt 文件的文件夹</translation>
    </message>
    <message>
        <source>Save in</source>
        <translation>保存到</translation>
    </message>
    <message>
        <source>A new or empty folder</source>
        <translation>新建的或空的文件夹</translation>
    </message>
    <message>
        <source>Add the rows to the open project</source>
        <translation>把这些行加入已打开的项目</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Import Pictures with Labels</source>
        <translation>导入图片及标注</translation>
    </message>
    <message>
        <source>Unmatched pictures and labels</source>
        <translation>未匹配的图片和标注</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>File…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>关联键</translation>
    </message>
    <message>
        <source>The field that names a label&apos;s picture</source>
        <translation>标注中指明对应图片的字段</translation>
    </message>
    <message>
        <source>Key order</source>
        <translation>键顺序</translation>
    </message>
    <message>
        <source>Sorted, unless you name the first keys: shop, date</source>
        <translation>默认排序；也可指定排在最前的键：shop, date</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>The question that is asked about every picture</source>
        <translation>对每张图片提出的问题</translation>
    </message>
    <message>
        <source>Joined by</source>
        <translation>关联方式</translation>
    </message>
    <message>
        <source>Found from the data</source>
        <translation>根据数据推断</translation>
    </message>
    <message>
        <source>The labels&apos; own names</source>
        <translation>标注自身的名称</translation>
    </message>
    <message>
        <source>Unmatched (%1)</source>
        <translation>未匹配（%1）</translation>
    </message>
    <message>
        <source>Name the pictures and their labels. They are only read, and stay where they are.</source>
        <translation>请指定图片及其标注。它们只会被读取，不会移动。</translation>
    </message>
    <message>
        <source>No picture has a label.</source>
        <translation>没有任何图片有标注。</translation>
    </message>
    <message>
        <source>Tick the fields that make the answer.</source>
        <translation>勾选构成回答的字段。</translation>
    </message>
    <message>
        <source>%1; %2 unmatched.%3</source>
        <translation>%1；%2 个未匹配。%3</translation>
    </message>
    <message>
        <source>%1 picture has a label</source>
        <translation>%1 张图片有标注</translation>
    </message>
    <message>
        <source>%1 pictures have a label</source>
        <translation>%1 张图片有标注</translation>
    </message>
    <message>
        <source> Write the prompt to go on.</source>
        <translation>请填写提示词以继续。</translation>
    </message>
</context>
<context>
    <name>tilewright::JobPanels</name>
    <message>
        <source>Copy a Started &amp;Job as Command</source>
        <translation>将已启动的作业复制为命令(&amp;J)</translation>
    </message>
    <message>
        <source>Curves</source>
        <translation>曲线</translation>
    </message>
</context>
<context>
    <name>tilewright::JobProgress</name>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
</context>
<context>
    <name>tilewright::MainWindow</name>
    <message>
        <source>A project, meta file, dataset, run folder or HOST:RUN.</source>
        <translation>项目、meta 文件、数据集、训练任务文件夹或 HOST:RUN。</translation>
    </message>
    <message>
        <source>&amp;Run</source>
        <translation>训练(&amp;R)</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>正在读取</translation>
    </message>
    <message>
        <source>Checking the images</source>
        <translation>正在检查图片</translation>
    </message>
    <message>
        <source>Open Data</source>
        <translation>打开数据</translation>
    </message>
    <message>
        <source>Projects, meta files and datasets (*.json *.jsonl *.ndjson *.csv *.tsv *.parquet *.txt);;All files (*)</source>
        <translation>项目、meta 文件和数据集 (*.json *.jsonl *.ndjson *.csv *.tsv *.parquet *.txt);;所有文件 (*)</translation>
    </message>
    <message>
        <source>This applies from the next start. Start again now? Runs go on meanwhile.</source>
        <translation>此设置将在下次启动时生效。现在重新启动吗？训练任务不会中断。</translation>
    </message>
    <message>
        <source>these %1 sources</source>
        <translation>这 %1 个数据源</translation>
    </message>
    <message>
        <source>Add %1 to the open project?</source>
        <translation>把 %1 加入已打开的项目？</translation>
    </message>
    <message>
        <source>Add to the Project</source>
        <translation>加入项目</translation>
    </message>
    <message>
        <source>Open Instead</source>
        <translation>改为打开</translation>
    </message>
    <message>
        <source>Imported %1 into %2</source>
        <translation>已将 %1导入 %2</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>; %1 lists %2 unmatched</source>
        <translation>；%1 列出了 %2 个未匹配项</translation>
    </message>
    <message>
        <source>Save Project As</source>
        <translation>项目另存为</translation>
    </message>
    <message>
        <source>Projects (*.json)</source>
        <translation>项目 (*.json)</translation>
    </message>
    <message>
        <source>The project was not saved.

%1</source>
        <translation>项目未能保存。

%1</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>The project has changes that are not saved.</source>
        <translation>项目有未保存的更改。</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Open Data…</source>
        <translation>打开数据(&amp;O)…</translation>
    </message>
    <message>
        <source>A project, an InternVL meta file, or a dataset in JSON, CSV or Parquet.</source>
        <translation>项目、InternVL meta 文件，或 JSON、CSV、Parquet 格式的数据集。</translation>
    </message>
    <message>
        <source>Open a &amp;Folder…</source>
        <translation>打开文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>Open a Folder</source>
        <translation>打开文件夹</translation>
    </message>
    <message>
        <source>Pictures with a caption each, or a dataset as the hub ships it.</source>
        <translation>各带一条描述的图片，或从 Hub 原样下载的数据集。</translation>
    </message>
    <message>
        <source>&amp;Import…</source>
        <translation>导入(&amp;I)…</translation>
    </message>
    <message>
        <source>Ctrl+I</source>
        <translation>Ctrl+I</translation>
    </message>
    <message>
        <source>Join pictures or PDFs to their labels, with one prompt.</source>
        <translation>把图片或 PDF 与其标注关联，并使用同一条提示词。</translation>
    </message>
    <message>
        <source>Open a &amp;Run…</source>
        <translation>打开训练任务(&amp;R)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+O</source>
        <translation>Ctrl+Shift+O</translation>
    </message>
    <message>
        <source>Open a Run Folder</source>
        <translation>打开训练任务文件夹</translation>
    </message>
    <message>
        <source>Follow a training run, or use the model that it made.</source>
        <translation>跟踪训练任务，或使用它训练出的模型。</translation>
    </message>
    <message>
        <source>Ope&amp;n a Remote Run…</source>
        <translation>打开远程训练任务(&amp;N)…</translation>
    </message>
    <message>
        <source>Follow and steer a run on another machine, through your own ssh.</source>
        <translation>通过你自己的 ssh 跟踪并调控另一台机器上的训练任务。</translation>
    </message>
    <message>
        <source>Open a &amp;Tokenizer…</source>
        <translation>打开分词器(&amp;T)…</translation>
    </message>
    <message>
        <source>Ctrl+T</source>
        <translation>Ctrl+T</translation>
    </message>
    <message>
        <source>Try the tokenizer of any folder, and add tokens to it. It needs no project.</source>
        <translation>试用任意文件夹中的分词器，并为其添加 token。无需项目。</translation>
    </message>
    <message>
        <source>Open Re&amp;cent</source>
        <translation>最近打开(&amp;C)</translation>
    </message>
    <message>
        <source>Re&amp;load the Data</source>
        <translation>重新加载数据(&amp;L)</translation>
    </message>
    <message>
        <source>F5</source>
        <translation>F5</translation>
    </message>
    <message>
        <source>&amp;Save Project</source>
        <translation>保存项目(&amp;S)</translation>
    </message>
    <message>
        <source>Save Project &amp;As…</source>
        <translation>项目另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+S</source>
        <translation>Ctrl+Shift+S</translation>
    </message>
    <message>
        <source>&amp;Export Data…</source>
        <translation>导出数据(&amp;E)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+E</source>
        <translation>Ctrl+Shift+E</translation>
    </message>
    <message>
        <source>&amp;Bundle…</source>
        <translation>归集项目(&amp;B)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+B</source>
        <translation>Ctrl+Shift+B</translation>
    </message>
    <message>
        <source>Try the &amp;Demo</source>
        <translation>试用演示(&amp;D)</translation>
    </message>
    <message>
        <source>A small model learns to answer questions about generated pictures, in all three stages. It takes a few minutes, and needs no download and no GPU.</source>
        <translation>一个小模型经过全部三个阶段，学会回答有关生成图片的问题。只需几分钟，无需下载，也无需 GPU。</translation>
    </message>
    <message>
        <source>Assemble a &amp;Model…</source>
        <translation>组装模型(&amp;M)…</translation>
    </message>
    <message>
        <source>Join a pretrained vision encoder to a language model.</source>
        <translation>把预训练的视觉编码器接到语言模型上。</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>Ctrl+Q</source>
        <translation>Ctrl+Q</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Go to Row…</source>
        <translation>转到行(&amp;G)…</translation>
    </message>
    <message>
        <source>Ctrl+G</source>
        <translation>Ctrl+G</translation>
    </message>
    <message>
        <source>Go to Row</source>
        <translation>转到行</translation>
    </message>
    <message>
        <source>Row, counted from 0:</source>
        <translation>行号，从 0 开始：</translation>
    </message>
    <message>
        <source>&amp;Map Fields…</source>
        <translation>映射字段(&amp;M)…</translation>
    </message>
    <message>
        <source>Say which fields of the selected row&apos;s dataset make the question and the answer.</source>
        <translation>指定所选行的数据集中哪些字段构成问题和回答。</translation>
    </message>
    <message>
        <source>&amp;Find a Setting</source>
        <translation>查找设置(&amp;F)</translation>
    </message>
    <message>
        <source>Ctrl+,</source>
        <translation>Ctrl+,</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>Start Page</source>
        <translation>起始页</translation>
    </message>
    <message>
        <source>Alt+Home</source>
        <translation>Alt+Home</translation>
    </message>
    <message>
        <source>&amp;Reset Layout</source>
        <translation>重置布局(&amp;R)</translation>
    </message>
    <message>
        <source>Clear the List</source>
        <translation>清空列表</translation>
    </message>
</context>
<context>
    <name>tilewright::MappingDialog</name>
    <message>
        <source>line %1</source>
        <translation>文件第 %1 行</translation>
    </message>
    <message>
        <source>Use This Mapping</source>
        <translation>使用此映射</translation>
    </message>
    <message>
        <source>Map the Fields of %1</source>
        <translation>映射 %1 的字段</translation>
    </message>
    <message>
        <source>Fields of the rows</source>
        <translation>各行的字段</translation>
    </message>
    <message>
        <source>Field</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>Example</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>Write text with {field} where a field&apos;s value goes; a double click on a field inserts it. {a, b} makes a JSON object of several.</source>
        <translation>在文本中用 {field} 表示字段值的位置；双击字段即可插入。{a, b} 会把多个字段组成一个 JSON 对象。</translation>
    </message>
    <message>
        <source>Reading the first rows</source>
        <translation>正在读取前几行</translation>
    </message>
    <message>
        <source>Usable: %1 of the first %2.</source>
        <translation>前 %2 行中有 %1 行可用。</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
</context>
<context>
    <name>tilewright::MergeView</name>
    <message>
        <source>Merges</source>
        <translation>合并</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>优先级</translation>
    </message>
    <message>
        <source>New id</source>
        <translation>新 ID</translation>
    </message>
    <message>
        <source>   Tokens</source>
        <translation>   Token</translation>
    </message>
    <message>
        <source>Of all neighbours, the pair of the lowest rank merges next</source>
        <translation>在所有相邻的对中，优先级序号最小的一对最先合并</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>Next Merge</source>
        <translation>下一次合并</translation>
    </message>
    <message>
        <source>“%1” starts as %2 and ends as %3</source>
        <translation>“%1”起初是 %2，最终合并为 %3 个</translation>
    </message>
    <message>
        <source>%1 token</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>“%1” + “%2” → “%3”</source>
        <translation>“%1” + “%2” → “%3”</translation>
    </message>
</context>
<context>
    <name>tilewright::MixtureModel</name>
    <message>
        <source>auto</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>⚠ %1 ×</source>
        <translation>⚠ %1 ×</translation>
    </message>
    <message>
        <source>%1 ×</source>
        <translation>%1 ×</translation>
    </message>
    <message>
        <source>%1 (replayed)</source>
        <translation>%1（回放）</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Ticked if the stage trains on it</source>
        <translation>勾选表示本阶段用它训练</translation>
    </message>
    <message>
        <source>Repeat</source>
        <translation>重复</translation>
    </message>
    <message>
        <source>Tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>The grid&apos;s limit for one sample; auto: the project&apos;s</source>
        <translation>单个样本的网格上限；自动：同项目设置</translation>
    </message>
    <message>
        <source>Augment</source>
        <translation>增强</translation>
    </message>
    <message>
        <source>Per epoch</source>
        <translation>每 epoch</translation>
    </message>
    <message>
        <source>Rows in an epoch, repeats included</source>
        <translation>一个 epoch 中的行数，含重复</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>The share of the epoch&apos;s rows</source>
        <translation>占该 epoch 行数的比例</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>The share of the epoch&apos;s tokens, image tokens included</source>
        <translation>占该 epoch token 数的比例，含图像 token</translation>
    </message>
    <message>
        <source>Supervised</source>
        <translation>受监督</translation>
    </message>
    <message>
        <source>The share of the tokens that are trained on</source>
        <translation>占参与训练的 token 的比例</translation>
    </message>
    <message>
        <source>Loss weight</source>
        <translation>损失权重</translation>
    </message>
    <message>
        <source>The share of the loss, under the stage&apos;s weighting</source>
        <translation>按本阶段的加权方式，占损失的比例</translation>
    </message>
    <message>
        <source>Change the Mixture</source>
        <translation>更改数据配比</translation>
    </message>
</context>
<context>
    <name>tilewright::MixturePanel</name>
    <message>
        <source>Stage</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Mixture</source>
        <translation>数据配比</translation>
    </message>
    <message>
        <source>Planning the epoch</source>
        <translation>正在规划 epoch</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>The mixture appears here once data and a model are open.</source>
        <translation>打开数据和模型后，数据配比将显示在这里。</translation>
    </message>
    <message>
        <source>Balance</source>
        <translation>平衡</translation>
    </message>
    <message>
        <source>Set every dataset&apos;s repeat factor by its size. The epoch keeps about its length.</source>
        <translation>按各数据集的大小设置其重复次数。epoch 的长度大致不变。</translation>
    </message>
    <message>
        <source>Balance the Mixture</source>
        <translation>平衡数据配比</translation>
    </message>
    <message>
        <source>Every Row &amp;Once</source>
        <translation>每行一次(&amp;O)</translation>
    </message>
    <message>
        <source>By the &amp;Square Root of the Size</source>
        <translation>按大小的平方根(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Equal Shares</source>
        <translation>等比例(&amp;E)</translation>
    </message>
</context>
<context>
    <name>tilewright::ModelBox</name>
    <message>
        <source>Trained: %1, checkpoint %2</source>
        <translation>已训练：%1，检查点 %2</translation>
    </message>
    <message>
        <source>Earlier: %1, checkpoint %2</source>
        <translation>较早：%1，检查点 %2</translation>
    </message>
    <message>
        <source>Untuned: the %2 of %1</source>
        <translation>未微调：%1 的 %2</translation>
    </message>
    <message>
        <source>Untuned, with an earlier decoder: the %2 of %1</source>
        <translation>未微调，使用较早的解码器：%1 的 %2</translation>
    </message>
</context>
<context>
    <name>tilewright::NeedsView</name>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>The model, in the precision that it computes in</source>
        <translation>模型本身，按其计算精度存放</translation>
    </message>
    <message>
        <source>Masters</source>
        <translation>主权重</translation>
    </message>
    <message>
        <source>Float32 copies of what trains</source>
        <translation>参与训练的参数的 float32 副本</translation>
    </message>
    <message>
        <source>Gradients</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>Float32 sums for what trains</source>
        <translation>参与训练的参数的 float32 梯度累加</translation>
    </message>
    <message>
        <source>Moments</source>
        <translation>动量</translation>
    </message>
    <message>
        <source>The optimiser&apos;s two averages</source>
        <translation>优化器的一阶矩和二阶矩</translation>
    </message>
    <message>
        <source>Encoder</source>
        <translation>编码器</translation>
    </message>
    <message>
        <source>Activations that encoder and projector keep for the backward pass</source>
        <translation>编码器和投影层为反向传播保留的激活值</translation>
    </message>
    <message>
        <source>Decoder</source>
        <translation>解码器</translation>
    </message>
    <message>
        <source>Activations that the decoder keeps for the backward pass</source>
        <translation>解码器为反向传播保留的激活值</translation>
    </message>
    <message>
        <source>Head</source>
        <translation>输出头</translation>
    </message>
    <message>
        <source>A chunk of logits</source>
        <translation>一个分块的 logits</translation>
    </message>
    <message>
        <source>Workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>What the block at work needs</source>
        <translation>当前计算的层所需的内存</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>%1 encoder and %2 decoder block</source>
        <translation>编码器 %1 层，解码器 %2 层</translation>
    </message>
    <message>
        <source>%1 encoder and %2 decoder blocks</source>
        <translation>编码器 %1 层，解码器 %2 层</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Recomputed</source>
        <translation>重计算</translation>
    </message>
    <message>
        <source>The steps and the memory of each stage</source>
        <translation>各阶段的步数和内存</translation>
    </message>
    <message>
        <source>On each of %1 ranks (%2), with %3 free:</source>
        <translation>%1 个进程（%2）中的每一个，空闲 %3：</translation>
    </message>
    <message>
        <source>On %1, with %2 free:</source>
        <translation>在 %1 上，空闲 %2：</translation>
    </message>
    <message>
        <source>The run may fill the disk, which has %2 free. It takes up to %1: %3 for the base model, %4 for the stages&apos; ends, %5 for other checkpoints and %6 for records.</source>
        <translation>磁盘仅剩 %2，可能被此训练任务占满。它最多占用 %1：基座模型 %3，各阶段终点 %4，其他检查点 %5，记录 %6。</translation>
    </message>
    <message>
        <source>The run&apos;s folder takes up to %1 of the %2 that are free: %3 for the base model, %4 for the stages&apos; ends, %5 for other checkpoints and %6 for records.</source>
        <translation>训练任务的文件夹最多占用 %1（空闲 %2）：基座模型 %3，各阶段终点 %4，其他检查点 %5，记录 %6。</translation>
    </message>
</context>
<context>
    <name>tilewright::NewTokenList</name>
    <message>
        <source>%1, as before</source>
        <translation>%1，保持不变</translation>
    </message>
    <message>
        <source>⚠ %1</source>
        <translation>⚠ %1</translation>
    </message>
</context>
<context>
    <name>tilewright::NextStep</name>
    <message>
        <source>Dismiss</source>
        <translation>知道了</translation>
    </message>
</context>
<context>
    <name>tilewright::PackLanes</name>
    <message>
        <source>Attention, position ids and loss weights of the selected pack</source>
        <translation>所选序列包的注意力、位置 ID 和损失权重</translation>
    </message>
    <message>
        <source>Position ids</source>
        <translation>位置 ID</translation>
    </message>
    <message>
        <source>Loss weights</source>
        <translation>损失权重</translation>
    </message>
    <message>
        <source>row %1, rejected</source>
        <translation>行 %1，被拒</translation>
    </message>
    <message>
        <source>row %1</source>
        <translation>行 %1</translation>
    </message>
    <message>
        <source>Token %1 · %2 · position %3 · weight %4 · “%5”</source>
        <translation>Token %1 · %2 · 位置 %3 · 权重 %4 · “%5”</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>样本</translation>
    </message>
    <message>
        <source>Attends to</source>
        <translation>关注范围</translation>
    </message>
    <message>
        <source>0 to %1</source>
        <translation>0 至 %1</translation>
    </message>
    <message>
        <source>tokens of the pack</source>
        <translation>序列包中的 token</translation>
    </message>
</context>
<context>
    <name>tilewright::PackModel</name>
    <message>
        <source>Tokens, of %1</source>
        <translation>Token ≤ %1</translation>
    </message>
    <message>
        <source>Tiles, of %1</source>
        <translation>图块 ≤ %1</translation>
    </message>
    <message>
        <source>Pack</source>
        <translation>序列包</translation>
    </message>
</context>
<context>
    <name>tilewright::PackPanel</name>
    <message>
        <source>Plan</source>
        <translation>规划</translation>
    </message>
    <message>
        <source>The packs of the first epoch</source>
        <translation>第一个 epoch 的序列包</translation>
    </message>
    <message>
        <source>Inside</source>
        <translation>包内</translation>
    </message>
    <message>
        <source>Buffers</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>InternVL&apos;s packer, a sample at a time</source>
        <translation>InternVL 的打包算法，逐个样本演示</translation>
    </message>
    <message>
        <source>Packers</source>
        <translation>算法对比</translation>
    </message>
    <message>
        <source>What is shown of the packs</source>
        <translation>序列包的显示内容</translation>
    </message>
    <message>
        <source>Stage whose packs are shown</source>
        <translation>显示哪个阶段的序列包</translation>
    </message>
    <message>
        <source>Planning the packs…</source>
        <translation>正在规划序列包…</translation>
    </message>
    <message>
        <source>%1, lower bound %2 · %3 · fill: tokens %4%, tiles %5%</source>
        <translation>%1，下界 %2 · %3 · 填充率：token %4%，图块 %5%</translation>
    </message>
    <message>
        <source>%1 pack</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1 packs</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1 sample</source>
        <translation>%1 个样本</translation>
    </message>
    <message>
        <source>%1 samples</source>
        <translation>%1 个样本</translation>
    </message>
    <message>
        <source>The packs are planned once all rows are read.</source>
        <translation>所有行读取完毕后才会规划序列包。</translation>
    </message>
    <message>
        <source>This stage has no usable row. See Problems, and the stage&apos;s datasets under Settings.</source>
        <translation>此阶段没有可用的行。请查看“数据问题”，以及“设置”中此阶段的数据集。</translation>
    </message>
    <message>
        <source>Row %1 is in no pack</source>
        <translation>行 %1 不在任何序列包中</translation>
    </message>
    <message>
        <source>Row %1 is in pack %2</source>
        <translation>行 %1 在序列包 %2 中</translation>
    </message>
    <message>
        <source>Select a pack under Plan, or a row that is in one.</source>
        <translation>请在“规划”中选择一个序列包，或选择包中的某一行。</translation>
    </message>
</context>
<context>
    <name>tilewright::PackTable</name>
    <message>
        <source>Packs</source>
        <translation>序列包</translation>
    </message>
    <message>
        <source>Row %1 of %2 · %3 tokens · %4</source>
        <translation>%2 的行 %1 · %3 个 token · %4</translation>
    </message>
    <message>
        <source>%1 tile</source>
        <translation>%1 个图块</translation>
    </message>
    <message>
        <source>%1 tiles</source>
        <translation>%1 个图块</translation>
    </message>
</context>
<context>
    <name>tilewright::PackerComparison</name>
    <message>
        <source>Best fit</source>
        <translation>最佳适应</translation>
    </message>
    <message>
        <source>InternVL&apos;s buffers</source>
        <translation>InternVL 缓冲区</translation>
    </message>
    <message>
        <source>The fill of both packers</source>
        <translation>两种打包算法的填充率</translation>
    </message>
    <message>
        <source>Each packer&apos;s packs, from the fullest to the emptiest. The dashed line is the lower bound.</source>
        <translation>每种打包算法的序列包，从最满到最空排列。虚线为下界。</translation>
    </message>
    <message>
        <source>Packing with the other packer…</source>
        <translation>正在用另一种算法打包…</translation>
    </message>
    <message>
        <source>%1 (in use)</source>
        <translation>%1（使用中）</translation>
    </message>
    <message>
        <source>%1 pack</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1 packs</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1, the lower bound</source>
        <translation>%1，恰为下界</translation>
    </message>
    <message>
        <source>Best fit needs %1, and InternVL&apos;s buffers need %2.</source>
        <translation>最佳适应需要 %1，InternVL 缓冲区需要 %2 个。</translation>
    </message>
    <message>
        <source>%1, %2 above the bound</source>
        <translation>%1，比下界多 %2</translation>
    </message>
    <message>
        <source>Tiles: %1 full</source>
        <translation>图块：填充 %1</translation>
    </message>
    <message>
        <source>Tokens: %1 full</source>
        <translation>Token：填充 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::PartsJob</name>
    <message>
        <source>Planning steps, memory and disk</source>
        <translation>正在规划步数、内存和磁盘</translation>
    </message>
    <message>
        <source>Train downloads the weights first. Memory and disk are planned once they are here.</source>
        <translation>点击“训练”会先下载权重。下载完成后才会规划内存和磁盘。</translation>
    </message>
</context>
<context>
    <name>tilewright::PartsTable</name>
    <message>
        <source>%L1 B</source>
        <translation>%L1 B</translation>
    </message>
    <message>
        <source>%L1 M</source>
        <translation>%L1 M</translation>
    </message>
    <message>
        <source>%L1 k</source>
        <translation>%L1 k</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>rate %1</source>
        <translation>学习率 %1</translation>
    </message>
    <message>
        <source>%1
%2 parameters; %3 values train</source>
        <translation>%1
%2 个参数；训练其中 %3 个值</translation>
    </message>
    <message>
        <source>What each stage trains</source>
        <translation>各阶段训练的部分</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Encoder</source>
        <translation>编码器</translation>
    </message>
    <message>
        <source>Projector</source>
        <translation>投影层</translation>
    </message>
    <message>
        <source>Decoder</source>
        <translation>解码器</translation>
    </message>
    <message>
        <source>%1, new decoder</source>
        <translation>%1，新解码器</translation>
    </message>
    <message>
        <source>not downloaded yet</source>
        <translation>尚未下载</translation>
    </message>
    <message>
        <source>frozen</source>
        <translation>冻结</translation>
    </message>
    <message>
        <source>full</source>
        <translation>全量</translation>
    </message>
</context>
<context>
    <name>tilewright::PathField</name>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
</context>
<context>
    <name>tilewright::PictureStrip</name>
    <message>
        <source>Pictures</source>
        <translation>图片</translation>
    </message>
</context>
<context>
    <name>tilewright::PolicyColumn</name>
    <message>
        <source>%1 of %2 tokens supervised · each weighs %3</source>
        <translation>%2 个 token 中有 %1 个受监督 · 每个权重 %3</translation>
    </message>
    <message>
        <source>All turns</source>
        <translation>所有轮次</translation>
    </message>
    <message>
        <source>Last turn</source>
        <translation>最后一轮</translation>
    </message>
    <message>
        <source>Supervised turns</source>
        <translation>受监督的轮次</translation>
    </message>
    <message>
        <source>Token weights: 1</source>
        <translation>按 token 加权：1</translation>
    </message>
    <message>
        <source>Sample weights: 1/n</source>
        <translation>按样本加权：1/n</translation>
    </message>
    <message>
        <source>Square-root weights: 1/√n</source>
        <translation>平方根加权：1/√n</translation>
    </message>
    <message>
        <source>Loss weighting</source>
        <translation>损失加权</translation>
    </message>
    <message>
        <source>What each of a sample&apos;s n supervised tokens weighs in the loss</source>
        <translation>样本的 n 个受监督 token 各自在损失中的权重</translation>
    </message>
    <message>
        <source>Give the project this template and these turns, and every stage this weighting</source>
        <translation>让项目使用此模板和这些轮次，所有阶段使用此加权方式</translation>
    </message>
    <message>
        <source>Counting</source>
        <translation>正在统计</translation>
    </message>
    <message>
        <source>adopt policy</source>
        <translation>采用策略</translation>
    </message>
    <message>
        <source>Counting was stopped.</source>
        <translation>统计已停止。</translation>
    </message>
    <message>
        <source>Count Again</source>
        <translation>重新统计</translation>
    </message>
    <message>
        <source>✓ In Use</source>
        <translation>✓ 使用中</translation>
    </message>
    <message>
        <source>Use in the Project</source>
        <translation>用于项目</translation>
    </message>
    <message>
        <source>Counting the rows under this policy…</source>
        <translation>正在按此策略统计各行…</translation>
    </message>
    <message>
        <source>There is no row to show.</source>
        <translation>没有可显示的行。</translation>
    </message>
</context>
<context>
    <name>tilewright::PolicyPanel</name>
    <message>
        <source>Left policy</source>
        <translation>左侧策略</translation>
    </message>
    <message>
        <source>Right policy</source>
        <translation>右侧策略</translation>
    </message>
    <message>
        <source>Comparison</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Your own choice</source>
        <translation>自定义</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>on row</source>
        <translation>所用行</translation>
    </message>
    <message>
        <source>Two ways of masking and weighting the loss are compared here, once data is loaded.</source>
        <translation>数据加载后，可在这里对比两种损失掩码和加权方式。</translation>
    </message>
    <message>
        <source>The last turn against all turns</source>
        <translation>最后一轮对比所有轮次</translation>
    </message>
    <message>
        <source>Token against square-root weights</source>
        <translation>按 token 加权对比平方根加权</translation>
    </message>
    <message>
        <source>ChatGLM2&apos;s last turn against all turns</source>
        <translation>ChatGLM2 的最后一轮对比所有轮次</translation>
    </message>
</context>
<context>
    <name>tilewright::PredictionView</name>
    <message>
        <source>score %1</source>
        <translation>得分 %1</translation>
    </message>
    <message>
        <source>not JSON</source>
        <translation>不是 JSON</translation>
    </message>
    <message>
        <source>did not stop</source>
        <translation>未停止</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Select a row to see how its prediction differs from its answer.</source>
        <translation>选择一行，查看其预测与答案的差异。</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>keys in order</source>
        <translation>键已排序</translation>
    </message>
    <message>
        <source>only in the prediction</source>
        <translation>仅见于预测</translation>
    </message>
    <message>
        <source>only in the answer</source>
        <translation>仅见于答案</translation>
    </message>
</context>
<context>
    <name>tilewright::ProblemModel</name>
    <message>
        <source>line %1</source>
        <translation>第 %1 行</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Cause and remedy</source>
        <translation>原因及解决办法</translation>
    </message>
</context>
<context>
    <name>tilewright::ProblemPanel</name>
    <message>
        <source>Where the Paths of %1 Start</source>
        <translation>%1 中路径的起点</translation>
    </message>
    <message>
        <source>set the media folder</source>
        <translation>设置媒体文件夹</translation>
    </message>
    <message>
        <source>map fields</source>
        <translation>映射字段</translation>
    </message>
    <message>
        <source>⚠ %1</source>
        <translation>⚠ %1</translation>
    </message>
    <message>
        <source>Dataset of the problems</source>
        <translation>问题所属的数据集</translation>
    </message>
    <message>
        <source>Code of the problems</source>
        <translation>问题的代码</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>数据问题</translation>
    </message>
    <message>
        <source>The selected problem</source>
        <translation>所选的问题</translation>
    </message>
    <message>
        <source>Set the Media Folder…</source>
        <translation>设置媒体文件夹…</translation>
    </message>
    <message>
        <source>Map Fields…</source>
        <translation>映射字段…</translation>
    </message>
    <message>
        <source>Fetch Remote Media…</source>
        <translation>获取远程媒体…</translation>
    </message>
    <message>
        <source>Problems (%1)</source>
        <translation>数据问题（%1）</translation>
    </message>
    <message>
        <source>No problem matches the filter.</source>
        <translation>没有符合筛选条件的问题。</translation>
    </message>
    <message>
        <source>Show All Problems</source>
        <translation>显示所有问题</translation>
    </message>
    <message>
        <source>The first rows have no problem. The others are being read.</source>
        <translation>前面的行没有问题，其余的行正在读取。</translation>
    </message>
    <message>
        <source>No row has a problem after the edits.</source>
        <translation>编辑之后，所有行都没有问题。</translation>
    </message>
    <message>
        <source>No problem has been found: each row is used as it is written.</source>
        <translation>未发现问题：每一行都按原样使用。</translation>
    </message>
    <message>
        <source>Any code</source>
        <translation>任意代码</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>Select a problem to read all of it.</source>
        <translation>选择一个问题以查看全文。</translation>
    </message>
    <message>
        <source>%1
%2
%3, line %4</source>
        <translation>%1
%2
%3，第 %4 行</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>Drop all with %1 (%2)</source>
        <translation>丢弃所有含 %1 的行（%2）</translation>
    </message>
    <message>
        <source>Orphaned Edits (%1)…</source>
        <translation>失去对应行的编辑（%1）…</translation>
    </message>
</context>
<context>
    <name>tilewright::ProjectDraft</name>
    <message>
        <source>Dismiss</source>
        <translation>知道了</translation>
    </message>
    <message>
        <source>recover the unsaved changes</source>
        <translation>恢复未保存的更改</translation>
    </message>
    <message>
        <source>Unsaved changes from %1 are back, in place of what the file has gained since. Edit &gt; Undo returns to the file.</source>
        <translation>已恢复 %1 的未保存更改，并取代了文件此后的新内容。用“编辑 &gt; 撤销”可回到文件中的版本。</translation>
    </message>
    <message>
        <source>Unsaved changes from %1 are back. Save keeps them, and Edit &gt; Undo drops them.</source>
        <translation>已恢复 %1 的未保存更改。保存即可保留，用“编辑 &gt; 撤销”可放弃。</translation>
    </message>
    <message>
        <source>Unsaved changes could not be brought back: %1</source>
        <translation>无法恢复未保存的更改：%1</translation>
    </message>
</context>
<context>
    <name>tilewright::RecipePanel</name>
    <message>
        <source>Method</source>
        <translation>方法</translation>
    </message>
    <message>
        <source>The project&apos;s own stages</source>
        <translation>项目自身的阶段</translation>
    </message>
    <message>
        <source>LoRA</source>
        <translation>LoRA</translation>
    </message>
    <message>
        <source>Adapters on the decoder of a released model</source>
        <translation>在已发布模型的解码器上训练适配器</translation>
    </message>
    <message>
        <source>LoRA on a 4-bit base</source>
        <translation>4 比特基座上的 LoRA</translation>
    </message>
    <message>
        <source>The same in about a third of the memory</source>
        <translation>做法相同，内存约为三分之一</translation>
    </message>
    <message>
        <source>Full fine-tune</source>
        <translation>全量微调</translation>
    </message>
    <message>
        <source>The projector and the decoder of a released model</source>
        <translation>训练已发布模型的投影层和解码器</translation>
    </message>
    <message>
        <source>Stages 1, 1.5 and 2</source>
        <translation>阶段 1、1.5 和 2</translation>
    </message>
    <message>
        <source>For a model that was just assembled</source>
        <translation>适用于刚组装的模型</translation>
    </message>
    <message>
        <source>choose method</source>
        <translation>选择方法</translation>
    </message>
    <message>
        <source>Planning the epoch…</source>
        <translation>正在规划 epoch…</translation>
    </message>
</context>
<context>
    <name>tilewright::ReplaceDialog</name>
    <message>
        <source>Regular expression</source>
        <translation>正则表达式</translation>
    </message>
    <message>
        <source>Ignore case</source>
        <translation>忽略大小写</translation>
    </message>
    <message>
        <source>Replace Text</source>
        <translation>替换文本</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Replace with</source>
        <translation>替换为</translation>
    </message>
    <message>
        <source>In Perl&apos;s syntax. In the replacement, $1 is the first group and \n a line break.</source>
        <translation>使用 Perl 语法。在替换文本中，$1 表示第一个分组，\n 表示换行。</translation>
    </message>
    <message>
        <source>Turns to replace in</source>
        <translation>要替换的轮次</translation>
    </message>
    <message>
        <source>All turns</source>
        <translation>所有轮次</translation>
    </message>
    <message>
        <source>Questions</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Rows to replace in</source>
        <translation>要替换的行</translation>
    </message>
    <message>
        <source>The selected rows (%1)</source>
        <translation>所选的行（%1）</translation>
    </message>
    <message>
        <source>The listed rows (%1)</source>
        <translation>列出的行（%1）</translation>
    </message>
    <message>
        <source>All rows (%1)</source>
        <translation>所有行（%1）</translation>
    </message>
    <message>
        <source>Preview of the replacement</source>
        <translation>替换预览</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Before</source>
        <translation>替换前</translation>
    </message>
    <message>
        <source>After</source>
        <translation>替换后</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>&amp;Find</source>
        <translation>查找(&amp;F)</translation>
    </message>
    <message>
        <source>Replace &amp;with</source>
        <translation>替换为(&amp;W)</translation>
    </message>
    <message>
        <source>In</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Type the text to find.</source>
        <translation>请输入要查找的文本。</translation>
    </message>
    <message>
        <source>Counting…</source>
        <translation>正在统计…</translation>
    </message>
    <message>
        <source>%1 in %2</source>
        <translation>%2中有 %1</translation>
    </message>
    <message>
        <source>%1 match</source>
        <translation>%1 处匹配</translation>
    </message>
    <message>
        <source>%1 matches</source>
        <translation>%1 处匹配</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>, of which the first %1 are shown</source>
        <translation>，显示前 %1 个</translation>
    </message>
</context>
<context>
    <name>tilewright::ResultModel</name>
    <message>
        <source>✓ yes</source>
        <translation>✓ 是</translation>
    </message>
    <message>
        <source>✗ no</source>
        <translation>✗ 否</translation>
    </message>
    <message>
        <source>not finite</source>
        <translation>非有限值</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
</context>
<context>
    <name>tilewright::ReviewBar</name>
    <message>
        <source>Review</source>
        <translation>审核</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>Mark the selected rows as reviewed and good, and go on</source>
        <translation>把所选行标为已审核且合格，然后继续</translation>
    </message>
    <message>
        <source>Drop</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>Leave the selected rows out of training and exports, and go on</source>
        <translation>训练和导出时不使用所选行，然后继续</translation>
    </message>
    <message>
        <source>Reason</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Tag</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Give the selected rows the tag, or take it away if all have it</source>
        <translation>为所选行加上该标签；如果都已有，则去掉</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>Go on without a verdict</source>
        <translation>不作结论，继续下一行</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Edit the row&apos;s turns</source>
        <translation>编辑此行的轮次</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>Replace text in the selected, the listed or all rows</source>
        <translation>在所选行、列出的行或所有行中替换文本</translation>
    </message>
    <message>
        <source>Unmark</source>
        <translation>取消标记</translation>
    </message>
    <message>
        <source>Take the verdict back</source>
        <translation>撤回审核结论</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>Kept</source>
        <translation>已保留</translation>
    </message>
    <message>
        <source>Dropped</source>
        <translation>已丢弃</translation>
    </message>
    <message>
        <source>Dropped (%1)</source>
        <translation>已丢弃（%1）</translation>
    </message>
    <message>
        <source>Edited</source>
        <translation>已编辑</translation>
    </message>
    <message>
        <source>More actions</source>
        <translation>更多操作</translation>
    </message>
</context>
<context>
    <name>tilewright::RowDetail</name>
    <message>
        <source>What differs</source>
        <translation>不同之处</translation>
    </message>
    <message>
        <source>Row %1 · %2, line %3</source>
        <translation>行 %1 · %2，文件第 %3 行</translation>
    </message>
    <message>
        <source>row %1</source>
        <translation>行 %1</translation>
    </message>
    <message>
        <source>evaluation row %1</source>
        <translation>评测行 %1</translation>
    </message>
    <message>
        <source>only here</source>
        <translation>仅见于此行</translation>
    </message>
    <message>
        <source>only in %1</source>
        <translation>仅见于%1</translation>
    </message>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
</context>
<context>
    <name>tilewright::RowDocks</name>
    <message>
        <source>Samples</source>
        <translation>样本</translation>
    </message>
    <message>
        <source>Ctrl+1</source>
        <translation>Ctrl+1</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>数据问题</translation>
    </message>
    <message>
        <source>Ctrl+2</source>
        <translation>Ctrl+2</translation>
    </message>
    <message>
        <source>Image and Tiles</source>
        <translation>图片与图块</translation>
    </message>
    <message>
        <source>Ctrl+3</source>
        <translation>Ctrl+3</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Ctrl+4</source>
        <translation>Ctrl+4</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Ctrl+E</source>
        <translation>Ctrl+E</translation>
    </message>
    <message>
        <source>Tile Views</source>
        <translation>图块视图</translation>
    </message>
</context>
<context>
    <name>tilewright::RowView</name>
    <message>
        <source>The row&apos;s images</source>
        <translation>此行的图片</translation>
    </message>
    <message>
        <source>Side of the pair</source>
        <translation>偏好对的一侧</translation>
    </message>
    <message>
        <source>The tiles at that step</source>
        <translation>该步的图块</translation>
    </message>
    <message>
        <source>Chosen answer</source>
        <translation>优选回答</translation>
    </message>
    <message>
        <source>Rejected answer</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>The run has not kept the loss of each token for this step.</source>
        <translation>训练任务没有保留这一步的逐 token 损失。</translation>
    </message>
    <message>
        <source>Image %1 of %2</source>
        <translation>第 %1 张图片，共 %2 张</translation>
    </message>
</context>
<context>
    <name>tilewright::RuleList</name>
    <message>
        <source>Rows flagged: %1</source>
        <translation>被标记的行：%1</translation>
    </message>
    <message>
        <source>, in %1</source>
        <translation>，单位：%1</translation>
    </message>
    <message>
        <source>Evaluation set</source>
        <translation>评测集</translation>
    </message>
    <message>
        <source>Choose Another…</source>
        <translation>另选…</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Choose the Evaluation Set</source>
        <translation>选择评测集</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Not measured yet. Choose the rule to have it measured.</source>
        <translation>尚未测量。选中该规则即可测量。</translation>
    </message>
    <message>
        <source>List All That Are Flagged</source>
        <translation>列出所有被标记的行</translation>
    </message>
    <message>
        <source>The rows that any rule flags, to look through and drop together</source>
        <translation>被任一规则标记的行，便于一并查看和丢弃</translation>
    </message>
</context>
<context>
    <name>tilewright::RunActions</name>
    <message>
        <source>&amp;New Run…</source>
        <translation>新建训练任务(&amp;N)…</translation>
    </message>
    <message>
        <source>Ctrl+R</source>
        <translation>Ctrl+R</translation>
    </message>
    <message>
        <source>See what a new run would need, and start it.</source>
        <translation>查看新训练任务所需的资源，并启动它。</translation>
    </message>
    <message>
        <source>Copy as Command</source>
        <translation>复制为命令</translation>
    </message>
    <message>
        <source>Ctrl+Shift+C</source>
        <translation>Ctrl+Shift+C</translation>
    </message>
    <message>
        <source>Copy the command line that starts the new run, with the settings as they are now.</source>
        <translation>复制按当前设置启动新训练任务的命令行。</translation>
    </message>
    <message>
        <source>F&amp;ollow Another Run…</source>
        <translation>跟踪其他训练任务(&amp;O)…</translation>
    </message>
    <message>
        <source>Show another run, and keep the project open.</source>
        <translation>显示其他训练任务，项目保持打开。</translation>
    </message>
    <message>
        <source>&amp;Pause</source>
        <translation>暂停(&amp;P)</translation>
    </message>
    <message>
        <source>F6</source>
        <translation>F6</translation>
    </message>
    <message>
        <source>Wait after the step in hand, with the model still loaded.</source>
        <translation>完成当前步后等待，模型保持加载。</translation>
    </message>
    <message>
        <source>&amp;Continue</source>
        <translation>继续(&amp;C)</translation>
    </message>
    <message>
        <source>Go on training.</source>
        <translation>继续训练。</translation>
    </message>
    <message>
        <source>Sa&amp;ve Now</source>
        <translation>立即保存(&amp;V)</translation>
    </message>
    <message>
        <source>F7</source>
        <translation>F7</translation>
    </message>
    <message>
        <source>Write a checkpoint after the step in hand.</source>
        <translation>完成当前步后写出检查点。</translation>
    </message>
    <message>
        <source>&amp;Stop</source>
        <translation>停止(&amp;S)</translation>
    </message>
    <message>
        <source>Shift+F6</source>
        <translation>Shift+F6</translation>
    </message>
    <message>
        <source>Save a checkpoint and stop.</source>
        <translation>保存检查点并停止。</translation>
    </message>
    <message>
        <source>&amp;Resume</source>
        <translation>续训(&amp;R)</translation>
    </message>
    <message>
        <source>Ctrl+F6</source>
        <translation>Ctrl+F6</translation>
    </message>
    <message>
        <source>Go on from the last checkpoint, with the settings that the run began with.</source>
        <translation>从最后一个检查点继续，沿用训练任务开始时的设置。</translation>
    </message>
    <message>
        <source>Change the &amp;Learning Rate…</source>
        <translation>调整学习率(&amp;L)…</translation>
    </message>
    <message>
        <source>Ctrl+L</source>
        <translation>Ctrl+L</translation>
    </message>
    <message>
        <source>Another peak rate for the rest of the stage.</source>
        <translation>为本阶段的剩余部分换一个峰值学习率。</translation>
    </message>
    <message>
        <source>Drop a Dataset or Ro&amp;ws…</source>
        <translation>丢弃数据集或行(&amp;W)…</translation>
    </message>
    <message>
        <source>Leave them out of the rest of this run.</source>
        <translation>此训练任务的剩余部分不再使用它们。</translation>
    </message>
    <message>
        <source>Take the Project&apos;s &amp;Edits</source>
        <translation>采用项目的编辑(&amp;E)</translation>
    </message>
    <message>
        <source>Train on with the rows as they have been fixed and dropped in the project.</source>
        <translation>按项目中修正和丢弃后的行继续训练。</translation>
    </message>
    <message>
        <source>Pause and C&amp;hat</source>
        <translation>暂停并对话(&amp;H)</translation>
    </message>
    <message>
        <source>Ctrl+K</source>
        <translation>Ctrl+K</translation>
    </message>
    <message>
        <source>Talk to the weights as they are at this step.</source>
        <translation>与当前这一步的权重对话。</translation>
    </message>
    <message>
        <source>&amp;Use the Model</source>
        <translation>使用模型(&amp;U)</translation>
    </message>
    <message>
        <source>Chat, evaluate, score or export.</source>
        <translation>对话、评测、评分或导出。</translation>
    </message>
    <message>
        <source>Rows of &amp;All Spikes</source>
        <translation>所有尖峰的行(&amp;A)</translation>
    </message>
    <message>
        <source>Ctrl+F8</source>
        <translation>Ctrl+F8</translation>
    </message>
    <message>
        <source>List the leading rows of every spike together.</source>
        <translation>把每个尖峰中损失最高的行汇总列出。</translation>
    </message>
    <message>
        <source>&amp;Drop Rows</source>
        <translation>丢弃行(&amp;D)</translation>
    </message>
    <message>
        <source>Del</source>
        <translation>Del</translation>
    </message>
    <message>
        <source>Leave the selected rows out of the rest of this run, of its branches and of the project.</source>
        <translation>在此训练任务的剩余部分、其分支以及项目中都不再使用所选行。</translation>
    </message>
    <message>
        <source>Res&amp;tore Rows</source>
        <translation>恢复行(&amp;T)</translation>
    </message>
    <message>
        <source>Shift+Del</source>
        <translation>Shift+Del</translation>
    </message>
    <message>
        <source>Take the drop of the selected rows back.</source>
        <translation>撤回对所选行的丢弃。</translation>
    </message>
    <message>
        <source>&amp;Fix Row</source>
        <translation>修正行(&amp;F)</translation>
    </message>
    <message>
        <source>F2</source>
        <translation>F2</translation>
    </message>
    <message>
        <source>Open the selected row in the project&apos;s Edit panel.</source>
        <translation>在项目的“编辑”面板中打开所选行。</translation>
    </message>
    <message>
        <source>&amp;Branch…</source>
        <translation>创建分支(&amp;B)…</translation>
    </message>
    <message>
        <source>Ctrl+B</source>
        <translation>Ctrl+B</translation>
    </message>
    <message>
        <source>Start a new run from an earlier checkpoint, without the rows that you have dropped.</source>
        <translation>从较早的检查点启动新的训练任务，不使用已丢弃的行。</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
</context>
<context>
    <name>tilewright::RunProject</name>
    <message>
        <source>The open project does not have this row.</source>
        <translation>已打开的项目中没有此行。</translation>
    </message>
    <message>
        <source>The project has not loaded. The Rows page says why.</source>
        <translation>项目未能加载，原因见“数据行”页。</translation>
    </message>
</context>
<context>
    <name>tilewright::RunTabs</name>
    <message>
        <source>Validation loss</source>
        <translation>验证损失</translation>
    </message>
    <message>
        <source>No validation yet. A run validates if the setting “Validation data” names a file, or a share of the rows such as 0.05.</source>
        <translation>还没有验证结果。“验证数据”设置指定了文件或行的比例（如 0.05）时，训练任务才会验证。</translation>
    </message>
    <message>
        <source>Checkpoints</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>No checkpoint yet. Save Now writes one.</source>
        <translation>还没有检查点。点击“立即保存”可写出一个。</translation>
    </message>
    <message>
        <source>Branch from It…</source>
        <translation>由此创建分支…</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>变更</translation>
    </message>
    <message>
        <source>The run has not been steered. Each change is listed here, and marked on the curves.</source>
        <translation>此训练任务尚未调控过。每次变更都会列在这里，并标在曲线上。</translation>
    </message>
    <message>
        <source>Take the Drop Back</source>
        <translation>撤回丢弃</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Restoring</source>
        <translation>正在恢复</translation>
    </message>
    <message>
        <source>%1, as paused</source>
        <translation>%1，暂停时的权重</translation>
    </message>
    <message>
        <source>Pause the run to talk to its weights as they are. That needs no second copy of them.</source>
        <translation>暂停训练任务，即可与当前权重对话，无需再加载一份权重。</translation>
    </message>
    <message>
        <source>Pause the Run</source>
        <translation>暂停训练任务</translation>
    </message>
    <message>
        <source>A paused run answers here. The Use page talks to a run&apos;s checkpoints.</source>
        <translation>已暂停的训练任务可在这里对话。要与检查点对话，请使用“评测与使用”页。</translation>
    </message>
    <message>
        <source>Go to the Use Page</source>
        <translation>转到“评测与使用”页</translation>
    </message>
</context>
<context>
    <name>tilewright::SampleModel</name>
    <message>
        <source>%1, %2</source>
        <translation>%1，%2</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Supervised</source>
        <translation>受监督</translation>
    </message>
    <message>
        <source>Tiles</source>
        <translation>图块</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
</context>
<context>
    <name>tilewright::SamplePanel</name>
    <message>
        <source>Dataset filter</source>
        <translation>按数据集筛选</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>样本</translation>
    </message>
    <message>
        <source>Status filter</source>
        <translation>按状态筛选</translation>
    </message>
    <message>
        <source>Any status</source>
        <translation>任意状态</translation>
    </message>
    <message>
        <source>%1, %2 excluded · %3 tokens, %4 supervised · %5</source>
        <translation>%1，排除 %2 行 · %3 个 token，%4 个受监督 · %5</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 tile</source>
        <translation>%1 个图块</translation>
    </message>
    <message>
        <source>%1 tiles</source>
        <translation>%1 个图块</translation>
    </message>
    <message>
        <source>These are the first rows of each dataset. The others are being read.</source>
        <translation>这些是各数据集的前几行，其余的行正在读取。</translation>
    </message>
    <message>
        <source>No row matches the filter.</source>
        <translation>没有符合筛选条件的行。</translation>
    </message>
    <message>
        <source>Show All Rows</source>
        <translation>显示所有行</translation>
    </message>
    <message>
        <source>The datasets hold no rows. Add another under Settings.</source>
        <translation>数据集中没有任何行。请在“设置”中添加其他数据集。</translation>
    </message>
</context>
<context>
    <name>tilewright::SamplingBar</name>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Higher makes unlikely tokens likelier</source>
        <translation>越高，低概率的 token 越容易被选中</translation>
    </message>
    <message>
        <source>Top-k</source>
        <translation>Top-k</translation>
    </message>
    <message>
        <source>Draw among this many of the likeliest tokens</source>
        <translation>只在概率最高的这么多个 token 中采样</translation>
    </message>
    <message>
        <source>Top-p</source>
        <translation>Top-p</translation>
    </message>
    <message>
        <source>Draw among the fewest tokens with this much probability</source>
        <translation>只在累计概率达到此值的最少 token 中采样</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>The same seed gives the same answer</source>
        <translation>种子相同，回答就相同</translation>
    </message>
    <message>
        <source>Repetition penalty</source>
        <translation>重复惩罚</translation>
    </message>
    <message>
        <source>Above 1, earlier tokens become less likely</source>
        <translation>大于 1 时，已出现的 token 概率降低</translation>
    </message>
    <message>
        <source>Most tokens</source>
        <translation>最大 token 数</translation>
    </message>
    <message>
        <source>The longest answer</source>
        <translation>回答的最大长度</translation>
    </message>
    <message>
        <source>Greedy</source>
        <translation>贪心</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
</context>
<context>
    <name>tilewright::ScoreDialog</name>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Scores</source>
        <translation>评分</translation>
    </message>
    <message>
        <source>The data has not loaded yet.</source>
        <translation>数据尚未加载。</translation>
    </message>
    <message>
        <source>Loading the model</source>
        <translation>正在加载模型</translation>
    </message>
    <message>
        <source>Judging</source>
        <translation>正在评审</translation>
    </message>
    <message>
        <source>Reading the scores</source>
        <translation>正在读取评分</translation>
    </message>
    <message>
        <source>Pictures Outside the Media Folder</source>
        <translation>媒体文件夹之外的图片</translation>
    </message>
    <message>
        <source>So far %1.</source>
        <translation>目前：%1。</translation>
    </message>
    <message>
        <source>Send Them Too</source>
        <translation>一并发送</translation>
    </message>
    <message>
        <source>Stopped. The scores so far are kept, and Start goes on from there.</source>
        <translation>已停止。已有的评分会保留，点击“开始”可接着评。</translation>
    </message>
    <message>
        <source>Scores…</source>
        <translation>评分…</translation>
    </message>
    <message>
        <source>Score rows by a model&apos;s loss, by a judge or from a file</source>
        <translation>用模型的损失、评审模型或文件为各行评分</translation>
    </message>
</context>
<context>
    <name>tilewright::ScoreForm</name>
    <message>
        <source>Score by</source>
        <translation>评分方式</translation>
    </message>
    <message>
        <source>A checkpoint&apos;s own loss</source>
        <translation>检查点自身的损失</translation>
    </message>
    <message>
        <source>A judge on this computer</source>
        <translation>本机上的评审模型</translation>
    </message>
    <message>
        <source>A judge at an OpenAI-compatible address</source>
        <translation>OpenAI 兼容接口的评审模型</translation>
    </message>
    <message>
        <source>A file of scores</source>
        <translation>评分文件</translation>
    </message>
    <message>
        <source>Checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>The project&apos;s model</source>
        <translation>项目的模型</translation>
    </message>
    <message>
        <source>Judge</source>
        <translation>评审模型</translation>
    </message>
    <message>
        <source>A folder or a Hugging Face name</source>
        <translation>文件夹或 Hugging Face 名称</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>As the server names it</source>
        <translation>服务器上使用的名称</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>密钥</translation>
    </message>
    <message>
        <source>Not stored, and cleared when the address changes</source>
        <translation>不会保存，地址改变时清除</translation>
    </message>
    <message>
        <source>Let the key go unencrypted to that machine</source>
        <translation>允许以明文把密钥发送到该机器</translation>
    </message>
    <message>
        <source>Requests at once</source>
        <translation>并发请求数</translation>
    </message>
    <message>
        <source>Judge for</source>
        <translation>评审标准</translation>
    </message>
    <message>
        <source>Edit the Prompts…</source>
        <translation>编辑提示词…</translation>
    </message>
    <message>
        <source>Rows with pictures</source>
        <translation>含图片的行</translation>
    </message>
    <message>
        <source>Skip them</source>
        <translation>跳过</translation>
    </message>
    <message>
        <source>Judge their text alone</source>
        <translation>只评审其文本</translation>
    </message>
    <message>
        <source>Give the judge their pictures too</source>
        <translation>图片也交给评审模型</translation>
    </message>
    <message>
        <source>Longest reply</source>
        <translation>回复长度上限</translation>
    </message>
    <message>
        <source> tokens</source>
        <translation> token</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>CSV, JSON Lines or Parquet</source>
        <translation>CSV、JSON Lines 或 Parquet</translation>
    </message>
    <message>
        <source>Field of the scores</source>
        <translation>评分字段</translation>
    </message>
    <message>
        <source>score, loss or the only one</source>
        <translation>score、loss 或唯一的字段</translation>
    </message>
    <message>
        <source>Key field</source>
        <translation>关联键字段</translation>
    </message>
    <message>
        <source>None: go by the field &quot;row&quot;, from 0</source>
        <translation>无：按 &quot;row&quot; 字段对应，从 0 开始</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Ask again where a reply had no score</source>
        <translation>回复中没有评分时重新询问</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Scores made otherwise</source>
        <translation>以其他方式得出的评分</translation>
    </message>
    <message>
        <source>Stop, and say what differs</source>
        <translation>停止，并说明不同之处</translation>
    </message>
    <message>
        <source>Replace them</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>Keep them, and add to them</source>
        <translation>保留，并继续补充</translation>
    </message>
    <message>
        <source>The %1 shown</source>
        <translation>显示的 %1 行</translation>
    </message>
    <message>
        <source>The %1 selected</source>
        <translation>所选的 %1 行</translation>
    </message>
    <message>
        <source>The rows have changed since they were chosen. Choose them again with Scores…</source>
        <translation>这些行在选定后已有变化。请用“评分…”重新选择。</translation>
    </message>
    <message>
        <source>Choose the judge.</source>
        <translation>请选择评审模型。</translation>
    </message>
    <message>
        <source>Name the server&apos;s model.</source>
        <translation>请填写服务器上的模型名称。</translation>
    </message>
    <message>
        <source>Choose the file.</source>
        <translation>请选择文件。</translation>
    </message>
    <message>
        <source>Named after the field</source>
        <translation>以字段名命名</translation>
    </message>
</context>
<context>
    <name>tilewright::ScoreTab</name>
    <message>
        <source>Loss by row</source>
        <translation>逐行损失</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Worst token</source>
        <translation>最差 token</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Score the rows to find those that the model gets most wrong, and the tokens that it stumbles over.</source>
        <translation>为各行评分，找出模型错得最厉害的行，以及它出错的 token。</translation>
    </message>
    <message>
        <source>Score All Rows</source>
        <translation>为所有行评分</translation>
    </message>
    <message>
        <source>Score the Selected Row</source>
        <translation>为所选行评分</translation>
    </message>
    <message>
        <source>Scoring</source>
        <translation>正在评分</translation>
    </message>
    <message>
        <source>Loss per token %1  ·  Rows: %2  ·  %3</source>
        <translation>每 token 损失 %1  ·  行数：%2  ·  %3</translation>
    </message>
    <message>
        <source>Select a row to see the loss of each token.</source>
        <translation>选择一行，查看每个 token 的损失。</translation>
    </message>
    <message>
        <source>Finding the alternatives</source>
        <translation>正在查找候选</translation>
    </message>
</context>
<context>
    <name>tilewright::SettingField</name>
    <message>
        <source>Reset %1</source>
        <translation>重置%1</translation>
    </message>
    <message>
        <source>Go back to the inherited value</source>
        <translation>恢复为继承的值</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>no</source>
        <translation>否</translation>
    </message>
    <message>
        <source>auto</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Browse</source>
        <translation>浏览</translation>
    </message>
</context>
<context>
    <name>tilewright::SettingForm</name>
    <message>
        <source>Changed</source>
        <translation>已改动</translation>
    </message>
    <message>
        <source>List only what differs from the checkpoint, preset or default.</source>
        <translation>只列出与检查点、预设或默认值不同的设置。</translation>
    </message>
    <message>
        <source>Explain</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Show each setting&apos;s explanation and range below it.</source>
        <translation>在每项设置下方显示其说明和取值范围。</translation>
    </message>
    <message>
        <source>Search the settings</source>
        <translation>搜索设置</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Datasets</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>The default is %1</source>
        <translation>默认值为 %1</translation>
    </message>
    <message>
        <source>The preset has %1</source>
        <translation>预设中为 %1</translation>
    </message>
    <message>
        <source>The checkpoint has %1</source>
        <translation>检查点中为 %1</translation>
    </message>
    <message>
        <source>Nothing is changed here.</source>
        <translation>这里没有任何改动。</translation>
    </message>
    <message>
        <source>No setting matches.</source>
        <translation>没有匹配的设置。</translation>
    </message>
    <message>
        <source>Show All Settings</source>
        <translation>显示所有设置</translation>
    </message>
    <message>
        <source>That is a setting of the project.</source>
        <translation>这是项目的设置。</translation>
    </message>
    <message>
        <source>Show the Project&apos;s</source>
        <translation>显示项目的设置</translation>
    </message>
    <message>
        <source>That is a setting of each dataset.</source>
        <translation>这是各数据集的设置。</translation>
    </message>
    <message>
        <source>Show a Dataset&apos;s</source>
        <translation>显示数据集的设置</translation>
    </message>
    <message>
        <source>That is a setting of each stage.</source>
        <translation>这是各阶段的设置。</translation>
    </message>
    <message>
        <source>Show a Stage&apos;s</source>
        <translation>显示阶段的设置</translation>
    </message>
</context>
<context>
    <name>tilewright::SettingsPanel</name>
    <message>
        <source>no usable rows</source>
        <translation>没有可用的行</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1，每步 %2</translation>
    </message>
    <message>
        <source>%1 step</source>
        <translation>%1 步</translation>
    </message>
    <message>
        <source>%1 steps</source>
        <translation>%1 步</translation>
    </message>
    <message>
        <source>%1 pack</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>%1 packs</source>
        <translation>%1 个包</translation>
    </message>
    <message>
        <source>Project, datasets and stages</source>
        <translation>项目、数据集和阶段</translation>
    </message>
    <message>
        <source>Add Dataset</source>
        <translation>添加数据集</translation>
    </message>
    <message>
        <source>Files…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>Add Datasets or Meta Files</source>
        <translation>添加数据集或 meta 文件</translation>
    </message>
    <message>
        <source>A Folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>Add a Folder</source>
        <translation>添加文件夹</translation>
    </message>
    <message>
        <source>Add Stage</source>
        <translation>添加阶段</translation>
    </message>
    <message>
        <source>add stage</source>
        <translation>添加阶段</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Take the dataset or stage out of the project. No file is deleted.</source>
        <translation>从项目中移除该数据集或阶段。不会删除任何文件。</translation>
    </message>
    <message>
        <source>remove dataset</source>
        <translation>移除数据集</translation>
    </message>
    <message>
        <source>remove stage</source>
        <translation>移除阶段</translation>
    </message>
    <message>
        <source>The stage&apos;s datasets</source>
        <translation>此阶段的数据集</translation>
    </message>
    <message>
        <source>change a stage&apos;s datasets</source>
        <translation>更改阶段的数据集</translation>
    </message>
    <message>
        <source>Project</source>
        <translation>项目</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Copy and Edit…</source>
        <translation>复制并编辑…</translation>
    </message>
    <message>
        <source>⚠ %1</source>
        <translation>⚠ %1</translation>
    </message>
    <message>
        <source>Values in italics are inherited from the model, a preset or the defaults.</source>
        <translation>斜体的值继承自模型、预设或默认值。</translation>
    </message>
    <message>
        <source>change “%1”</source>
        <translation>更改“%1”</translation>
    </message>
</context>
<context>
    <name>tilewright::ShareStrip</name>
    <message>
        <source>The step&apos;s packs, by their share of the loss</source>
        <translation>这一步的序列包，按损失占比显示</translation>
    </message>
    <message>
        <source>Pack %1, row %2: loss %3</source>
        <translation>序列包 %1，行 %2：损失 %3</translation>
    </message>
    <message>
        <source>%1, %2 of the step&apos;s</source>
        <translation>%1，占这一步的 %2</translation>
    </message>
    <message>
        <source>row %1</source>
        <translation>行 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::StageFields</name>
    <message>
        <source>Set %1</source>
        <translation>设置%1</translation>
    </message>
</context>
<context>
    <name>tilewright::StartPage</name>
    <message>
        <source>not found</source>
        <translation>未找到</translation>
    </message>
    <message>
        <source>unsaved changes</source>
        <translation>有未保存的更改</translation>
    </message>
    <message>
        <source>See exactly what a vision-language model will receive, then train it.</source>
        <translation>先看清视觉语言模型究竟会收到什么，再训练它。</translation>
    </message>
    <message>
        <source>Begin</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Recent projects</source>
        <translation>最近的项目</translation>
    </message>
    <message>
        <source>What you open is listed here. The demo is a good first project.</source>
        <translation>打开过的项目会列在这里。不妨从演示开始。</translation>
    </message>
    <message>
        <source>Recent runs</source>
        <translation>最近的训练任务</translation>
    </message>
    <message>
        <source>Runs that you start or follow are listed here.</source>
        <translation>启动或跟踪过的训练任务会列在这里。</translation>
    </message>
    <message>
        <source>You can also drop a project, datasets, their folders or a run on this window.</source>
        <translation>也可以把项目、数据集、它们的文件夹或训练任务拖放到此窗口。</translation>
    </message>
</context>
<context>
    <name>tilewright::StepBar</name>
    <message>
        <source>Steps of the work</source>
        <translation>工作步骤</translation>
    </message>
</context>
<context>
    <name>tilewright::StepPanel</name>
    <message>
        <source>Pack</source>
        <translation>序列包</translation>
    </message>
    <message>
        <source>Reading the run&apos;s data</source>
        <translation>正在读取训练任务的数据</translation>
    </message>
    <message>
        <source>Reading was stopped. Choose the step again to go on.</source>
        <translation>读取已停止。再次选择该步即可继续。</translation>
    </message>
    <message>
        <source>The rows&apos; text and pictures cannot be shown.
%1</source>
        <translation>无法显示这些行的文本和图片。
%1</translation>
    </message>
    <message>
        <source>The step&apos;s rows</source>
        <translation>这一步的行</translation>
    </message>
    <message>
        <source>Click a point of the curve, or press F8 for the next spike, to see the rows behind it.</source>
        <translation>点击曲线上的一点，或按 F8 跳到下一个尖峰，即可查看对应的行。</translation>
    </message>
    <message>
        <source>The run has no record of these rows.</source>
        <translation>训练任务没有这些行的记录。</translation>
    </message>
    <message>
        <source>Reading the run&apos;s data…</source>
        <translation>正在读取训练任务的数据…</translation>
    </message>
    <message>
        <source>%1 row</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>the leading rows of each</source>
        <translation>各尖峰中损失最高的行</translation>
    </message>
    <message>
        <source>%2 in %1 pack</source>
        <translation>%2，分为 %1 个包</translation>
    </message>
    <message>
        <source>%2 in %1 packs</source>
        <translation>%2，分为 %1 个包</translation>
    </message>
    <message>
        <source>All packs</source>
        <translation>所有序列包</translation>
    </message>
    <message>
        <source>Pack %1: %2 of the loss</source>
        <translation>序列包 %1：占损失的 %2</translation>
    </message>
    <message>
        <source>Pack %1</source>
        <translation>序列包 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::StepRowModel</name>
    <message>
        <source>Dropped</source>
        <translation>已丢弃</translation>
    </message>
    <message>
        <source>Line %1 of %2</source>
        <translation>%2 的第 %1 行</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Pack</source>
        <translation>序列包</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Answer  ←  question</source>
        <translation>回答  ←  问题</translation>
    </message>
    <message>
        <source>The row&apos;s part of its step&apos;s loss</source>
        <translation>此行在所在步的损失中的占比</translation>
    </message>
    <message>
        <source>The mean over its supervised tokens, before the step&apos;s update</source>
        <translation>其受监督 token 的平均值，取自该步更新之前</translation>
    </message>
    <message>
        <source>Counted from 0 across the run&apos;s datasets</source>
        <translation>跨训练任务的各数据集从 0 开始计数</translation>
    </message>
    <message>
        <source>Counted from 1 in each stage</source>
        <translation>每个阶段从 1 开始计数</translation>
    </message>
    <message>
        <source>Counted from 1 in the step</source>
        <translation>每一步内从 1 开始计数</translation>
    </message>
    <message>
        <source>Its supervised tokens</source>
        <translation>其受监督的 token</translation>
    </message>
</context>
<context>
    <name>tilewright::StopView</name>
    <message>
        <source>⚠ Cause: %1</source>
        <translation>⚠ 原因：%1</translation>
    </message>
    <message>
        <source>↻ Mended: %1</source>
        <translation>↻ 已修复：%1</translation>
    </message>
    <message>
        <source>✓ %1</source>
        <translation>✓ %1</translation>
    </message>
    <message>
        <source>Checks</source>
        <translation>检查项</translation>
    </message>
    <message>
        <source>Mask of the row</source>
        <translation>此行的掩码</translation>
    </message>
</context>
<context>
    <name>tilewright::StoppingTab</name>
    <message>
        <source>Line %1 of %2, with its last supervised token outlined:</source>
        <translation>%2 的第 %1 行，最后一个受监督的 token 已框出：</translation>
    </message>
    <message>
        <source>The run was trained before this was mended, so it takes a new one.</source>
        <translation>此训练任务是在修复之前训练的，因此需要重新训练。</translation>
    </message>
    <message>
        <source>Reading the masks</source>
        <translation>正在读取掩码</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>The checks were stopped.</source>
        <translation>检查已停止。</translation>
    </message>
    <message>
        <source>Looking for the cause…</source>
        <translation>正在查找原因…</translation>
    </message>
    <message>
        <source>Open a run, or the project that the model was trained on.</source>
        <translation>请打开训练任务，或训练该模型所用的项目。</translation>
    </message>
    <message>
        <source>The checks are of what %1 was trained on.</source>
        <translation>检查的对象是 %1 的训练数据。</translation>
    </message>
    <message>
        <source>This model was not trained here. The checks of rows and stages say what the project would teach it.</source>
        <translation>此模型不是在这里训练的。对行和阶段的检查说明的是本项目会教给它什么。</translation>
    </message>
    <message>
        <source>leave a dataset out</source>
        <translation>不使用某个数据集</translation>
    </message>
    <message>
        <source>add stage</source>
        <translation>添加阶段</translation>
    </message>
    <message>
        <source>choose template</source>
        <translation>选择模板</translation>
    </message>
</context>
<context>
    <name>tilewright::TemplateBox</name>
    <message>
        <source>Chat template</source>
        <translation>对话模板</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>A File…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>Choose a Template File</source>
        <translation>选择模板文件</translation>
    </message>
    <message>
        <source>Templates (*.json)</source>
        <translation>模板 (*.json)</translation>
    </message>
</context>
<context>
    <name>tilewright::TileView</name>
    <message>
        <source>
%5 [%1, %2, %3, %4]</source>
        <translation>
%5 [%1, %2, %3, %4]</translation>
    </message>
    <message>
        <source>Box</source>
        <translation>框</translation>
    </message>
    <message>
        <source>Image and tiles</source>
        <translation>图片与图块</translation>
    </message>
    <message>
        <source>Tile %1, the thumbnail</source>
        <translation>图块 %1（缩略图）</translation>
    </message>
    <message>
        <source>Tile %1</source>
        <translation>图块 %1</translation>
    </message>
    <message>
        <source>%1 · image pixel %2, %3</source>
        <translation>%1 · 图片像素 %2, %3</translation>
    </message>
    <message>
        <source>%1 · tile pixel %2, %3 · RGB %4 %5 %6</source>
        <translation>%1 · 图块像素 %2, %3 · RGB %4 %5 %6</translation>
    </message>
    <message>
        <source>%1 × %2 px</source>
        <translation>%1 × %2 像素</translation>
    </message>
    <message>
        <source>%1, %2</source>
        <translation>%1，%2</translation>
    </message>
    <message>
        <source>%1 × %2 grid of %3 px, and thumbnail</source>
        <translation>%1 × %2 网格，每块 %3 像素，另加缩略图</translation>
    </message>
    <message>
        <source>%1 × %2 grid of %3 px</source>
        <translation>%1 × %2 网格，每块 %3 像素</translation>
    </message>
</context>
<context>
    <name>tilewright::TokenLegend</name>
    <message>
        <source>supervised</source>
        <translation>受监督</translation>
    </message>
    <message>
        <source>masked:</source>
        <translation>已屏蔽：</translation>
    </message>
    <message>
        <source>image</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>switched off</source>
        <translation>已停用</translation>
    </message>
    <message>
        <source>Legend: supervised tokens are underlined, and all others are masked</source>
        <translation>图例：带下划线的 token 受监督，其余均被屏蔽</translation>
    </message>
</context>
<context>
    <name>tilewright::TokenPanel</name>
    <message>
        <source>Spaces</source>
        <translation>空格</translation>
    </message>
    <message>
        <source>Why the row is excluded</source>
        <translation>此行被排除的原因</translation>
    </message>
    <message>
        <source>Tokens of the rejected side</source>
        <translation>被拒一侧的 token</translation>
    </message>
    <message>
        <source>Mark each space with a dot</source>
        <translation>用圆点标出每个空格</translation>
    </message>
    <message>
        <source>Stage whose loss weights are shown</source>
        <translation>显示哪个阶段的损失权重</translation>
    </message>
    <message>
        <source>Select a row to see its tokens.</source>
        <translation>选择一行以查看其 token。</translation>
    </message>
    <message>
        <source>Row %1 · %2 tokens · %3 supervised</source>
        <translation>行 %1 · %2 个 token · %3 个受监督</translation>
    </message>
    <message>
        <source>Rejected answer, after the same %1</source>
        <translation>被拒回答，接在相同的 %1 之后</translation>
    </message>
    <message>
        <source>%1 token</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>Row %1 is excluded, and will not train</source>
        <translation>行 %1 已被排除，不会参与训练</translation>
    </message>
</context>
<context>
    <name>tilewright::TokenView</name>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Tile %1: positions %2–%3</source>
        <translation>图块 %1：位置 %2–%3</translation>
    </message>
</context>
<context>
    <name>tilewright::TokenizerPanel</name>
    <message>
        <source>Back to the Project&apos;s</source>
        <translation>回到项目的分词器</translation>
    </message>
    <message>
        <source>Open a Tokenizer…</source>
        <translation>打开分词器…</translation>
    </message>
    <message>
        <source>Open Another Folder…</source>
        <translation>打开其他文件夹…</translation>
    </message>
    <message>
        <source>Open a Tokenizer&apos;s Folder</source>
        <translation>打开分词器的文件夹</translation>
    </message>
    <message>
        <source>The project&apos;s model: %1</source>
        <translation>项目的模型：%1</translation>
    </message>
    <message>
        <source>Open a project, or any folder with a tokenizer, to try it and to add tokens.</source>
        <translation>打开项目或任何含分词器的文件夹，即可试用分词器并添加 token。</translation>
    </message>
    <message>
        <source>Open a Folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Reading the tokenizer…</source>
        <translation>正在读取分词器…</translation>
    </message>
</context>
<context>
    <name>tilewright::TrainJob</name>
    <message>
        <source>Open a project or the demo first.</source>
        <translation>请先打开项目或演示。</translation>
    </message>
    <message>
        <source>The project is loading.</source>
        <translation>项目正在加载。</translation>
    </message>
    <message>
        <source>The project needs a model first.</source>
        <translation>项目需要先指定模型。</translation>
    </message>
    <message>
        <source>The project needs a chat template first.</source>
        <translation>项目需要先指定对话模板。</translation>
    </message>
    <message>
        <source>The project has not loaded.</source>
        <translation>项目未能加载。</translation>
    </message>
    <message>
        <source>%1 of %2 in %3</source>
        <translation>%3 的 %2 行中有 %1 行</translation>
    </message>
    <message>
        <source>Over 1% of a dataset&apos;s rows are excluded: %1. The Problems panel gives each cause.</source>
        <translation>有数据集被排除的行超过 1%：%1。各行的原因见“数据问题”面板。</translation>
    </message>
    <message>
        <source>Pausing</source>
        <translation>正在暂停</translation>
    </message>
    <message>
        <source>Continuing</source>
        <translation>正在继续</translation>
    </message>
    <message>
        <source>Saving</source>
        <translation>正在保存</translation>
    </message>
    <message>
        <source>Saving and stopping</source>
        <translation>正在保存并停止</translation>
    </message>
    <message>
        <source>Open the project whose edits the run should take.</source>
        <translation>请打开训练任务要采用其编辑的项目。</translation>
    </message>
    <message>
        <source>Taking the edits</source>
        <translation>正在采用编辑</translation>
    </message>
    <message>
        <source>Follow a Run</source>
        <translation>跟踪训练任务</translation>
    </message>
    <message>
        <source>Starting</source>
        <translation>正在启动</translation>
    </message>
</context>
<context>
    <name>tilewright::TrainView</name>
    <message>
        <source>Starting</source>
        <translation>正在启动</translation>
    </message>
    <message>
        <source>No run yet</source>
        <translation>还没有训练任务</translation>
    </message>
    <message>
        <source>Not read yet</source>
        <translation>尚未读取</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>训练中</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Finished</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Folder of the new run</source>
        <translation>新训练任务的文件夹</translation>
    </message>
    <message>
        <source>Train</source>
        <translation>训练</translation>
    </message>
    <message>
        <source>Train without the excluded rows</source>
        <translation>不使用被排除的行，照常训练</translation>
    </message>
    <message>
        <source>About the run</source>
        <translation>训练任务信息</translation>
    </message>
    <message>
        <source>New Run</source>
        <translation>新建训练任务</translation>
    </message>
    <message>
        <source>Train the project as it is now, saved or not. The run goes on if the window closes.</source>
        <translation>按项目当前的状态训练，不论是否已保存。关闭窗口后训练仍会继续。</translation>
    </message>
    <message>
        <source>New run in</source>
        <translation>新任务保存到</translation>
    </message>
    <message>
        <source>A run is going on. Stop it to start another.</source>
        <translation>已有训练任务在运行。停止它才能启动新的。</translation>
    </message>
    <message>
        <source>No step yet</source>
        <translation>尚未完成任何一步</translation>
    </message>
    <message>
        <source>Stage %1, step %2 of %3</source>
        <translation>阶段 %1，第 %2 / %3 步</translation>
    </message>
    <message>
        <source>%1 tokens/s</source>
        <translation>%1 token/秒</translation>
    </message>
    <message>
        <source>Press Train to run the project&apos;s stages.</source>
        <translation>点击“训练”以运行项目的各个阶段。</translation>
    </message>
    <message>
        <source>Starting the engine</source>
        <translation>正在启动引擎</translation>
    </message>
    <message>
        <source>about %1 left</source>
        <translation>约剩 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::TrialText</name>
    <message>
        <source> · ⚠ no token for the bytes %1</source>
        <translation> · ⚠ 字节 %1 没有对应的 token</translation>
    </message>
    <message>
        <source>Text to tokenize</source>
        <translation>要分词的文本</translation>
    </message>
    <message>
        <source>Type or paste any text</source>
        <translation>输入或粘贴任意文本</translation>
    </message>
    <message>
        <source>Copy Ids</source>
        <translation>复制 ID</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>%1 from %2</source>
        <translation>%1，来自 %2</translation>
    </message>
    <message>
        <source>%1 token</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个 token</translation>
    </message>
    <message>
        <source>%1 byte</source>
        <translation>%1 字节</translation>
    </message>
    <message>
        <source>%1 bytes</source>
        <translation>%1 字节</translation>
    </message>
    <message>
        <source>The text&apos;s tokens appear here, each above its id.</source>
        <translation>文本的 token 将显示在这里，下方是各自的 ID。</translation>
    </message>
    <message>
        <source>Click a token to see how its word was merged.</source>
        <translation>点击一个 token，查看其所在的词是如何合并的。</translation>
    </message>
</context>
<context>
    <name>tilewright::UsageTable</name>
    <message>
        <source>%1 or more</source>
        <translation>%1 及以上</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>Use of the whole data</source>
        <translation>全部数据的使用情况</translation>
    </message>
    <message>
        <source>In %1 row</source>
        <translation>在 %1 行中</translation>
    </message>
    <message>
        <source>In all %1 rows</source>
        <translation>在全部 %1 行中</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Supervised</source>
        <translation>受监督</translation>
    </message>
    <message>
        <source>Unused: before the last turn</source>
        <translation>未使用：在最后一轮之前</translation>
    </message>
    <message>
        <source>Unused: switched off</source>
        <translation>未使用：已停用</translation>
    </message>
    <message>
        <source>Unused: cut by a limit</source>
        <translation>未使用：因上限被截断</translation>
    </message>
    <message>
        <source>Unused: in excluded rows</source>
        <translation>未使用：在被排除的行中</translation>
    </message>
    <message>
        <source>By a row&apos;s supervised tokens</source>
        <translation>按每行的受监督 token 数</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Of tokens</source>
        <translation>Token 占比</translation>
    </message>
    <message>
        <source>Of loss weight</source>
        <translation>损失权重占比</translation>
    </message>
    <message>
        <source>By dataset</source>
        <translation>按数据集</translation>
    </message>
</context>
<context>
    <name>tilewright::UsePanel</name>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Second model</source>
        <translation>第二个模型</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Write the run&apos;s model as a folder for other programs</source>
        <translation>把训练任务的模型写成供其他程序使用的文件夹</translation>
    </message>
    <message>
        <source>Other Model…</source>
        <translation>其他模型…</translation>
    </message>
    <message>
        <source>Add a model&apos;s or a run&apos;s folder to the choices</source>
        <translation>把模型或训练任务的文件夹加入选项</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Evaluate</source>
        <translation>评测</translation>
    </message>
    <message>
        <source>Score Rows</source>
        <translation>逐行评分</translation>
    </message>
    <message>
        <source>beside</source>
        <translation>对照</translation>
    </message>
    <message>
        <source>Choose a model, a run or a checkpoint</source>
        <translation>选择模型、训练任务或检查点</translation>
    </message>
    <message>
        <source>Before training: %1</source>
        <translation>训练前：%1</translation>
    </message>
    <message>
        <source>None yet: open a project that has a model</source>
        <translation>暂无：请打开含模型的项目</translation>
    </message>
    <message>
        <source>No second model</source>
        <translation>不使用第二个模型</translation>
    </message>
    <message>
        <source>Why It Does Not Stop</source>
        <translation>为何停不下来</translation>
    </message>
    <message>
        <source>The answer went on until it was cut at the limit of tokens.</source>
        <translation>回答一直没有结束，直到在 token 上限处被截断。</translation>
    </message>
    <message>
        <source>See what the model has learned: grade it on rows that it has never seen, beside the untuned one.</source>
        <translation>看看模型学到了什么：用它从未见过的行评测，并与未微调的模型对照。</translation>
    </message>
    <message>
        <source>Evaluate the Held-out Rows</source>
        <translation>评测留出行</translation>
    </message>
    <message>
        <source>%1% of the answers went on until they were cut at the limit of tokens.</source>
        <translation>%1% 的回答一直没有结束，直到在 token 上限处被截断。</translation>
    </message>
    <message>
        <source>If the grades will do, write the model as a folder for other programs.</source>
        <translation>如果对评测结果满意，可把模型写成供其他程序使用的文件夹。</translation>
    </message>
    <message>
        <source>Export the Model…</source>
        <translation>导出模型…</translation>
    </message>
    <message>
        <source>Find Out Why</source>
        <translation>查找原因</translation>
    </message>
</context>
<context>
    <name>tilewright::VocabularyModel</name>
    <message>
        <source>special</source>
        <translation>特殊</translation>
    </message>
    <message>
        <source>added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>%1
bytes %2</source>
        <translation>%1
字节 %2</translation>
    </message>
    <message>
        <source>Id</source>
        <translation>ID</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>In the file</source>
        <translation>文件中的写法</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
</context>
<context>
    <name>tilewright::VocabularyView</name>
    <message>
        <source>Added only</source>
        <translation>仅新增的</translation>
    </message>
    <message>
        <source>Vocabulary</source>
        <translation>词表</translation>
    </message>
    <message>
        <source>Search the vocabulary</source>
        <translation>搜索词表</translation>
    </message>
    <message>
        <source>Search by text or id</source>
        <translation>按文本或 ID 搜索</translation>
    </message>
    <message>
        <source>%1 of %2 tokens</source>
        <translation>%1 / %2 个 token</translation>
    </message>
    <message>
        <source>No token matches. You can add one below.</source>
        <translation>没有匹配的 token。可以在下方添加。</translation>
    </message>
</context>
<context>
    <name>tilewright::WallView</name>
    <message>
        <source>group %1</source>
        <translation>组 %1</translation>
    </message>
</context>
<context>
    <name>tilewright::Workspace</name>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Mixture</source>
        <translation>数据配比</translation>
    </message>
    <message>
        <source>Curate</source>
        <translation>清洗</translation>
    </message>
    <message>
        <source>Inspect</source>
        <translation>检视</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>数据行</translation>
    </message>
    <message>
        <source>Policies</source>
        <translation>损失策略</translation>
    </message>
    <message>
        <source>Tokenizer</source>
        <translation>分词器</translation>
    </message>
    <message>
        <source>Packs</source>
        <translation>序列包</translation>
    </message>
    <message>
        <source>Train</source>
        <translation>训练</translation>
    </message>
    <message>
        <source>Evaluate and Use</source>
        <translation>评测与使用</translation>
    </message>
    <message>
        <source>Show or hide the settings</source>
        <translation>显示或隐藏设置</translation>
    </message>
    <message>
        <source>Ctrl+M</source>
        <translation>Ctrl+M</translation>
    </message>
    <message>
        <source>Ctrl+U</source>
        <translation>Ctrl+U</translation>
    </message>
    <message>
        <source>Ctrl+9</source>
        <translation>Ctrl+9</translation>
    </message>
    <message>
        <source>Ctrl+0</source>
        <translation>Ctrl+0</translation>
    </message>
    <message>
        <source>Ctrl+5</source>
        <translation>Ctrl+5</translation>
    </message>
    <message>
        <source>Ctrl+7</source>
        <translation>Ctrl+7</translation>
    </message>
    <message>
        <source>Ctrl+8</source>
        <translation>Ctrl+8</translation>
    </message>
    <message>
        <source>Ctrl+6</source>
        <translation>Ctrl+6</translation>
    </message>
    <message>
        <source>Pack Views</source>
        <translation>序列包视图</translation>
    </message>
</context>
</TS>
