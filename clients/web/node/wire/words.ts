/** The 256 words of codes and fingerprints, in the order of the specification. */
export const WORDS = `
acorn airport almond anchor antelope apple apron avocado baboon badger bakery banana baobab barrel
basket beetle bicycle biscuit blossom bonfire bracelet bridge broccoli bronze bubble buffalo
butter cabbage cactus calabash camel candle captain caravan carpet cashew cassava chalk cheetah
cherry chicken chimney cinema circus cloud cobra coconut coffee compass copper cotton cousin
crystal cupboard cushion daisy denim desert diamond dinner doctor dolphin domino donkey dragon
drum eagle eclipse elbow elephant embassy emerald engine fabric factory falcon family farmer
feather festival flamingo flute football forest fountain friday galaxy garden garlic gazelle
giraffe glacier goat gorilla granite guava guitar harvest hedgehog helmet hibiscus hippo holiday
horizon hospital hyena iceberg igloo indigo insect island ivory jaguar jasmine jelly jigsaw
journey jungle jupiter kangaroo kayak kente keyboard kingdom kitchen kiwi koala lantern laptop
lemon leopard library lizard lobster lorry luggage magnet mammoth mango marble meadow melody
midnight millet mirror monday monsoon mosquito muffin museum mushroom napkin necklace nephew
notebook nutmeg oasis ocean octopus office olive onion orange orchid ostrich oxygen palace pancake
panda papaya parrot passport peacock peanut pelican pencil penguin piano picnic pigeon pilot
plantain plastic pocket popcorn potato pudding pumpkin puppy puzzle pyramid rabbit radio railway
rainbow raisin ribbon river robot ruby safari sailor salad sandwich sardine saturn sausage school
scorpion shampoo shovel shrimp skeleton snail soldier spider spinach sponge squirrel stadium
statue sugar sunset swan taxi teapot temple tennis thunder timber tornado tortoise towel tractor
traffic trophy trumpet tulip tunnel turkey unicorn valley vanilla village vinegar violin volcano
voyage vulture waffle walnut whistle window wolf yam zigzag
`
  .trim()
  .split(/\s+/);
