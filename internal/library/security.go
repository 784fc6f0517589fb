package library

// What the intrinsics of ciphers and digests read.
var (
	AESCrypt            = class("com/sun/crypto/provider/AESCrypt")
	FeedbackCipher      = class("com/sun/crypto/provider/FeedbackCipher")
	CounterMode         = class("com/sun/crypto/provider/CounterMode")
	CipherBlockChaining = class("com/sun/crypto/provider/CipherBlockChaining")
	ElectronicCodeBook  = class("com/sun/crypto/provider/ElectronicCodeBook")

	AESRoundKeys     = AESCrypt.field("K")
	EmbeddedCipher   = FeedbackCipher.field("embeddedCipher")
	Counter          = CounterMode.field("counter")
	CounterEncrypted = CounterMode.field("encryptedCounter")
	CounterUsed      = CounterMode.field("used")
	ChainingBlock    = CipherBlockChaining.field("r")

	DigestBase  = class("sun/security/provider/DigestBase")
	MD5State    = class("sun/security/provider/MD5").field("state")
	SHA1State   = class("sun/security/provider/SHA").field("state")
	SHA256State = class("sun/security/provider/SHA2").field("state")
	SHA512State = class("sun/security/provider/SHA5").field("state")
)
