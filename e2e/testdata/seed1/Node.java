public class Node implements java.util.concurrent.Callable<Long> {
Node fNode; static Node sNode; static Node[] aNode = new Node[8];
boolean fboolean; static boolean sboolean; static boolean[] aboolean = new boolean[8];
byte fbyte; static byte sbyte; static byte[] abyte = new byte[8];
char fchar; static char schar; static char[] achar = new char[8];
volatile double fdouble; static double sdouble; static double[] adouble = new double[8];
float ffloat; static float sfloat; static float[] afloat = new float[8];
volatile int fint; static int sint; static int[] aint = new int[8];
long flong; static long slong; static long[] along = new long[8];
short fshort; static short sshort; static short[] ashort = new short[8];
static long sum;
static Node first = new Node(1, null), second = new Node(2, first);
Node(int i, Node n) { fint = i; fNode = n == null ? this : n; }
public Node() {}
static void mix(long x) { sum = sum * 31 + x; }
static void mix(double x) { mix(Double.doubleToLongBits(x)); }
static void mix(boolean x) { mix(x ? 1 : 2); }
static void mix(Node x) { mix(x == null ? -1 : x.fint); }
static void mix(Exception e) {
    mix(e.getClass().getName().hashCode());
    for (StackTraceElement f : e.getStackTrace()) if (f.getClassName().startsWith("Node")) mix(f.getLineNumber());
}
final boolean m0(int p0, long p1, double p2) {
return (true);
}
 boolean m1(Node p0, int p1, Node p2, boolean p3, float p4, short p5, int p6, int p7, boolean p8, int p9) {
return (false);
}
final static long m2(int p0, int p1) {
(second).fshort = ((short) (Long.rotateRight((((short) 0)), ((int) (p0 >>> (64))))));
return ((1L));
}
 static char m4(float p0) {
mix((((((int) (Math.abs(((int) (sint += ((int) (((int) (((int) (Long.rotateRight(((64)), (Integer.MAX_VALUE)))) << (Integer.MIN_VALUE))) >>> (Integer.MIN_VALUE)))))))) < ((int) (((Integer.MAX_VALUE)) & ((int) ((3) & (0)))))) ? ((second)) : ((Node) (Object) (((64) > (Integer.MIN_VALUE)) ? ((first)) : ((first))))).fint));
return (((((Node) null))).fchar = ((char) (Long.bitCount(((char) 1)))));
}
 int m6(short p0, Node p1, int p2) {
if ((sboolean = ((0L) <= (4096L))) && sum % 8 == 0) throw new IllegalStateException();
this.ffloat = ((3e20f));
return p2;
}
final int m8(short p0) {
if (((sNode = (second)).fboolean) && sum % 8 == 0) throw new IllegalStateException();
return ((int) ((this.m6(p0, (first), (Integer.MAX_VALUE))) | (64)));
}
synchronized static double m9() {
return ((double) (Math.abs((1.0))));
}
final long m10(float p0, boolean p1, char p2) {
return (((64) > (1000003)) ? (p1 ? (5L) : (1L)) : (m2((Integer.MAX_VALUE), (1000003))));
}
 static int m11(float p0) {
return ((int) (((int) (-(((((Node) null)).fint)))) * ((int) ((255) ^ (0)))));
}
 static Node m12(long p0, double p1, double p2) {
return (second);
}
synchronized long m13(float p0, float p1) {
return ((long) (Long.bitCount((4096L))));
}
synchronized boolean m14(boolean p0, int p1, float p2, double p3, int p4, char p5, double p6, long p7, Node p8, long p9) {
return (p5 <= p5);
}
final int m15(short p0, float p1) {
(second).fint = (this.m6(((short) -1), (first), (255)));
return ((int) (Long.bitCount((this.fint))));
}
 int m17(short p0) {
long v18 = ((long) (Math.max(((first).flong), ((long) (Math.abs((this.flong = (5L))))))));
return (this.fint);
}
synchronized static long m19(Node p0, int p1) {
return (5L);
}
 long m20() {
if ((this.fboolean = ((1.0) >= (1e300))) && sum % 8 == 0) throw new IllegalStateException();
return ((long) (Math.min((0x80000000L), (4096L))));
}
final byte m21(long p0) {
return ((byte) Integer.MIN_VALUE);
}
 static long m22() {
mix(((new Node(((int) (((int) (((first).m6(((short) 1), (((Node) null)), (2))) / 8)) >> ((first).fint))), (((false) ? (((Node) null)) : (second)).fNode))).fint = ((((first).fint) != ((((Node) null)).fint)) ? ((int) (Integer.reverseBytes(((int) ((-2.5f)))))) : ((new Node((-1), (first))).fint))));
return (1L);
}
synchronized int m24(byte p0, int p1) {
if (((m12((0x123456789abL), (1.0), (0.0))).m1((first), ((int) (((int) ((5L))) - (0))), (new Node(p1, (second))), (false), ((((Node) null)).ffloat), ((short) 2), ((int) (((first).m17(((short) 2))) * p1)), p1, (false), (2))) && sum % 8 == 0) throw new IllegalStateException();
return ((true) ? (Integer.MIN_VALUE) : p1);
}
 Node m25() {
return (((Node) null));
}
 Node m26(double p0) {
this.fbyte = (abyte[(this.m17(((short) 1000003))) & 7] = (this.m21((0L))));
return (((Node) null));
}
 Node m28(long p0, float p1, long p2, int p3, int p4, boolean p5, float p6, int p7, int p8, double p9) {
if (((p5 ? p1 : p6) == ((float) (Math.rint((p6 = p6))))) && sum % 8 == 0) throw new IllegalStateException();
return ((first).fNode = (second));
}
synchronized short m29(int p0, double p1, long p2, double p3, short p4, int p5, boolean p6, long p7, float p8, short p9) {
return (p9);
}
 static int m30() {
return (255);
}
 static boolean m31(long p0) {
return (((byte) 2) <= ((byte) 255));
}
 byte m32(Node p0) {
return ((byte) (((byte) (((byte) ((abyte[(64) & 7] = ((byte) Integer.MAX_VALUE)) + ((byte) 64))) & ((byte) Integer.MAX_VALUE))) - (p0.fbyte)));
}
final char m33(int p0) {
return ((char) (Math.multiplyHigh(((char) ((Float.NaN))), p0)));
}
final static int m34(short p0, int p1) {
return ((first).fint);
}
 int m35() {
return (Integer.MAX_VALUE);
}
 static int m36(Node p0, double p1, byte p2) {
return (-1);
}
final long m37(short p0, long p1) {
return (m19((first), (-1)));
}
 static int m38(int p0) {
return p0;
}
 int m39(long p0, int p1, short p2, float p3, int p4, int p5, short p6, long p7, double p8, byte p9) {
this.fboolean = (((true) ? (true) : (true)) && ((first) != null));
return ((int) (p8));
}
 long m41(int p0, boolean p1, boolean p2, short p3, long p4, int p5, boolean p6, double p7, long p8, short p9) {
mix(((((byte) (((byte) (((byte) (-(((byte) 7)))) >> (p1 ? p5 : p5))) & ((this.m26(p7)).m21(p8)))) <= ((byte) (Long.rotateLeft(((byte) (((byte) (Long.bitCount(((byte) Integer.MIN_VALUE)))) % ((byte) 7))), (p0 = ((int) (p0))))))) ? ((((short) (Integer.numberOfTrailingZeros(((short) (Long.bitCount(((short) (p9 >> p0)))))))) >= (this.m29(p0, (1e300), ((long) ((p4) - p8)), p7, ((short) (Long.rotateLeft(((short) (p8)), p0))), (p1 ? p5 : p5), (p5 != (Integer.MAX_VALUE)), p8, ((float) (-(((float) (Math.min((-0f), (-2.5f))))))), p9))) ? ((int) ((p5) % ((int) (Long.numberOfTrailingZeros((m38(p5))))))) : (p0)) : (sint)));
return ((((byte) 1) <= ((byte) Integer.MAX_VALUE)) ? (p1 ? p4 : p4) : ((long) (-(((long) (Long.reverseBytes(((long) (Long.rotateRight((1L), p5))))))))));
}
 int m43() {
return ((true) ? (Integer.MIN_VALUE) : (2));
}
final boolean m44(long p0, int p1, boolean p2) {
return p2;
}
final int m45(int p0) {
return (p0);
}
synchronized char m46() {
return (this.fchar);
}
synchronized int m47(double p0, boolean p1, byte p2, long p3, int p4, byte p5, char p6, long p7, char p8, float p9) {
return ((false) ? p4 : p4);
}
final char m48(long p0, double p1, char p2, int p3, int p4, short p5, int p6, char p7, byte p8, int p9) {
return ((char) (Integer.reverseBytes((this.m46()))));
}
 static int m49(boolean p0, float p1, byte p2, int p3, float p4, long p5, long p6, long p7, int p8, int p9, short p10, int p11) {
try{
synchronized (first){
try{
int v52 = (p9 = (p0 ? p11 : p11));
int v53 = ((int) (((int) (Long.rotateRight((sint), v52))) + ((int) (p8 / -1))));
mix(p10);
int v55 = (p11);
}
catch (RuntimeException v51) { mix(v51); }
}
short v56 = ((new Node((64), (second))).fshort);
(first).fchar = (achar[(((((Node) null)).m26((0.0))).m15(p10, (3e20f))) % 9]);
try{
short v59 = ((short) ((p10) - ((short) (p10 >> p9))));
}
catch (RuntimeException v58) { mix(v58); }
}
catch (RuntimeException e) { mix(e); }
try{
for (int v60 = 0; v60 < 3; v60++){
if ((((char) (Long.numberOfLeadingZeros(((char) 2)))) == ((char) (((byte) 10))))){
mix((((long) (Math.max(((long) ((first).flong += ((long) ((p5 = p5) % 1000)))), ((long) (p5++))))) >= ((long) (p5--))));
mix((2));
}
else{
(first).fshort = p10;
Node v65 = ((p0 ? (((Node) null)) : (((Node) null))).m28((0L), ((float) ((Float.NaN) / (Float.NaN))), ((first).m37(p10, (Long.MIN_VALUE))), (-1), p9, p0, p4, p11, (m38(p3)), (Double.NaN)));
(first).fdouble = ((double) ((Double.NaN) * (0.0)));
long v67 = ((long) ((m2((2), (3))) + ((long) (Math.abs(p5)))));
}
for (int v68 = 0; v68 < 3; v68++){
mix(((((Node) null)).m13(p1, p1)));
p7 = ((((first).m25()).m25()).m37(p10, (p6 = ((long) (Long.reverseBytes((Long.MIN_VALUE)))))));
}
switch (((int) (Math.max((sint = p11), (p8)))) % 6) {
case -2:{
long v72 = ((long) (slong += ((long) (((((Node) null)).m37(p10, (4096L))) / 1000))));
mix(((long) (Long.numberOfTrailingZeros(((first).m20())))));
(((Node) null)).flong = (1L);
}
break;case -1:{
long v75 = (m19((first), p9));
mix((m30()));
}
break;case 0:{
p7 = ((((((Node) null))).fNode).m10(((float) (sfloat += ((float) (p4--)))), (p0), ((char) 1000003)));
}
break;case 1:{
mix(((((first).fNode).m28(p5, p4, (m22()), (10), p11, (false), p1, p11, ((second).fint), ((double) (p10)))).m13(((float) ((p4))), ((float) ((0f) * p4)))));
}
break;case 3:{
aboolean[p9 & 7] = ((((byte) ((p2) | p2)) == ((byte) (-(p2)))) && ((p0 && p0) ? ((((Node) null)).m0((-1), p6, (1.0))) : ((-7.25) >= (1.0))));
p10 = (sshort);
mix(((short) (p10 >>> p8)));
mix((p8));
}
break;case 4:{
p10 = ((short) (((short) (p10 += ((short) 0))) % 1000));
}
}
}
mix(((((Node) null)).fboolean = (true)));
}
catch (RuntimeException e) { mix(e); }
try{
sNode = ((first));
}
catch (RuntimeException e) { mix(e); }
try{
try{
try{
along[p3 & 7] = (0x80000000L);
}
catch (RuntimeException v87) { mix(v87); }
try{
p10 = p10;
}
catch (RuntimeException v89) { mix(v89); }
(first).fbyte = ((byte) 64);
char v92 = ((char) (Long.numberOfLeadingZeros(((second).fchar))));
}
catch (RuntimeException v86) { mix(v86); }
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
mix(p5);
mix(p6);
mix(p7);
mix(p8);
mix(p9);
mix(p10);
mix(p11);
return p11;
}
 int m93(Node p0, char p1) {
try{
if ((((short) (((short) (Long.bitCount(((short) 2)))) + ((short) 64))) >= ((short) (((short) (Math.abs(((short) 255)))) / 1000)))){
p1 = ((char) (p0.fchar--));
this.fint = (64);
}
else{
synchronized (first){
aint[(64) & 7] = ((int) (Math.abs(((false) ? (1000003) : (1000003)))));
}
}
if ((((2) >= (2)) ? ((true) ? (false) : (false)) : (this.m14((false), (1), (-2.5f), (-0.0), (64), p1, (-0.0), (0x80000000L), p0, (0x123456789abL))))){
float v100 = ((float) (((0f)) / ((float) ((-2.5f)))));
}
else{
aNode[(-1) & 7] = (second);
(first).fbyte = ((byte) 7);
this.fshort = ((short) 64);
}
try{
for (int v105 = 0; v105 < 3; v105++){
int v106 = ((int) (((int) (Math.max(((int) (Long.bitCount((m36(p0, (1e300), ((byte) 7)))))), (Integer.MIN_VALUE)))) | (this.fint = (255))));
long v107 = ((long) (((short) (Integer.bitCount(((short) 64))))));
mix((((first)).fshort = ((short) ((this.fshort) >>> v106))));
p0.ffloat = (this.ffloat);
}
}
catch (RuntimeException v104) { mix(v104); }
}
catch (RuntimeException e) { mix(e); }
try{
for (int v110 = 0; v110 < 3; v110++){
mix((this.fshort = ((((this.m26((0.0))).m25()) instanceof Runnable) ? ((short) ((this.m29((10), ((double) ((0.0) - (1e300))), (Long.MIN_VALUE), (1.0), ((short) (p0.fshort++)), (p0.fint), (true), (0x80000000L), (p0.ffloat = (1f)), ((short) 2))) >>> (this.fint))) : ((short) (((int) (Math.max(((int) (Math.multiplyHigh((1000003), (255)))), ((int) (Math.abs((this.fint))))))))))));
for (int v112 = 0; v112 < 3; v112++){
this.ffloat = (-2.5f);
byte v114 = (this.m21((4096L)));
p0.fshort = ((short) (((short) (((false) ? ((short) 255) : ((short) 255)) << ((first).m6(((short) 64), (first), (255))))) & ((p0).fshort = ((short) (Math.max(((short) (Long.numberOfLeadingZeros((this.m29((7), (-0.0), (Long.MIN_VALUE), (-7.25), ((short) 10), (1000003), (true), (1L), (Float.NaN), ((short) 1000003)))))), ((short) 10)))))));
}
try{
boolean v117 = ((this.m43()) < ((int) ((-1L))));
this.flong = ((long) ((m19((second), (-1))) + ((long) ((this.flong)))));
this.flong = (5L);
}
catch (RuntimeException v116) { mix(v116); }
if ((this.fboolean = (aboolean[(3) % 9]))){
char v121 = ((char) (Math.max(((true) ? ((char) 64) : p1), (this.fchar))));
boolean v122 = (this.m1(((Node) (Object) p0), (1), p0, (((short) 255) < ((short) 0)), ((float) ((64))), (this.m29((1000003), (-7.25), (0L), (-0.0), ((short) 10), (Integer.MIN_VALUE), (false), (0x80000000L), (Float.NaN), ((short) 3))), (m34(((short) Integer.MIN_VALUE), (-1))), (Integer.MAX_VALUE), ((Integer.MAX_VALUE) < (1000003)), (-1)));
long v123 = (m22());
along[(3) % 9] = ((p0 = (new Node((Integer.MAX_VALUE), p0))).m10(((-2.5f)), (this.fboolean), ((char) (((char) -1) + ((char) -1)))));
}
else{
p0.fint = (m11((-0f)));
this.flong = (m19((m12((-1L), (-0.0), (0.0))), (3)));
float v127 = ((float) (Math.min(((true) ? (Float.NaN) : (3e20f)), ((1f)))));
}
}
}
catch (RuntimeException e) { mix(e); }
try{
long v128 = ((long) (Math.max((p0.m13((1f), (1f))), ((long) (Math.max((this.flong), (4096L)))))));
v128 = (m2(((int) (Math.max((m11((-0f))), ((int) (Math.multiplyHigh(((int) (p0.fint += ((int) ((2) | (7))))), (1000003))))))), (255)));
switch (((int) (((int) ((Integer.MIN_VALUE) | (10))) % 8)) % 6) {
case -1:{
mix((((Node) (Object) p0).m15(((short) 1000003), (p0.ffloat = (3e20f)))));
}
break;case 0:{
int v132 = (this.fint);
this.fdouble = (((p0.m28((-1L), (-2.5f), v128, v132, (Integer.MIN_VALUE), (true), (-0f), v132, v132, (-0.0))) == null) ? ((double) (((double) (Math.sqrt((m9())))) - ((double) (p0.fdouble--)))) : (this.fdouble = (m9())));
this.fdouble = ((double) ((m9()) / ((double) (((double) (((double) ((-7.25) * (1.0))) - (Double.NaN))) + (Double.NaN)))));
this.fdouble = ((double) (Math.rint((m9()))));
}
case 40:{
int v136 = ((int) ((this.m15(((short) Integer.MIN_VALUE), (-0f)))));
mix(((short) ((this.m29(v136, (-0.0), v128, (Double.NaN), ((short) 64), v136, (false), v128, (0f), ((short) 64))) + ((short) (((short) Integer.MAX_VALUE) * ((short) Integer.MAX_VALUE))))));
}
case 41:{
mix(((long) (((short) (((short) (sshort--)) - ((short) (Long.rotateRight(((((Node) null)).m29((0), (-0.0), v128, (1e300), ((short) Integer.MAX_VALUE), (10), (true), v128, (Float.NaN), ((short) 0))), (sint)))))))));
sNode = (new Node((p0.m43()), (new Node((-1), p0))));
}
break;case 43:{
this.fbyte = ((byte) (((char) (((char) (Math.max((achar[(-1) & 7]), p1))) / (this.fchar = ((char) 10))))));
double v141 = ((double) ((m9()) + (this.fdouble)));
}
break;case 44:{
mix(((long) ((this.m37(((short) 255), ((long) (Math.max(((long) ((v128) / 1000)), ((long) (((long) (v128 >> (64))) / (v128 | 1)))))))) * (this.m20()))));
}
break;}
p0.fint = ((int) (((int) (Long.rotateRight((7), (3)))) * (1)));
}
catch (RuntimeException e) { mix(e); }
try{
p0 = (p0);
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
return (Integer.MAX_VALUE);
}
 double m145(short p0, float p1) {
try{
mix((m2((this.fint), (this.m15(((short) (((short) 2) & p0)), p1)))));
try{
mix((this.fint));
try{
Node v150 = (this.m28(((true) ? (4096L) : (0x123456789abL)), ((float) (p1 * p1)), (5L), (2), (-1), (true), (p1), (3), (this.m15(p0, p1)), ((double) (Math.max((1e300), (1.0))))));
mix((p1));
double v152 = ((double) (((true) ? (1.0) : (1.0))));
v152 = ((double) ((sdouble = ((double) (v152 - v152))) - ((double) (v152++))));
}
catch (RuntimeException v149) { mix(v149); }
mix(((long) (((false) ? (4096L) : (Long.MIN_VALUE)) * (((((Node) null))).flong))));
(second).flong = ((long) (this.flong--));
}
catch (RuntimeException v147) { mix(v147); }
}
catch (RuntimeException e) { mix(e); }
try{
this.fint = (Integer.MAX_VALUE);
}
catch (RuntimeException e) { mix(e); }
try{
mix(((byte) 3));
long v158 = (slong);
char v159 = (achar[(m38((2))) % 9]);
mix(((sNode).fint));
}
catch (RuntimeException e) { mix(e); }
try{
try{
synchronized (first){
this.fNode = (this.fNode);
}
}
catch (RuntimeException v161) { mix(v161); }
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
return (0.0);
}
 static int m164(long p0, char p1) {
try{
try{
synchronized (first){
int v167 = ((int) (((int) ((Integer.MIN_VALUE))) ^ ((int) ((-1) - (-1)))));
}
(first).fshort = (((first).m26((Double.NaN))).fshort);
}
catch (RuntimeException v165) { mix(v165); }
}
catch (RuntimeException e) { mix(e); }
try{
for (int v169 = 0; v169 < 3; v169++){
synchronized (first){
mix(((int) (((int) (((byte) 0))) | ((int) (((int) (Math.max((255), (7)))) | (((new Node((Integer.MAX_VALUE), (second))).m25()).fint))))));
}
boolean v172 = ((((byte) 2) < ((byte) 255)) ? (aboolean[(Integer.MAX_VALUE) % 9]) : ((first).m44(p0, (1000003), (true))));
try{
p1 = ((char) ((achar[(10) & 7]) % -7));
boolean v175 = (((Node) (Object) (((Node) null))) instanceof Runnable);
byte v176 = (((true) ? (first) : (second)).m32((((Node) null))));
}
catch (RuntimeException v173) { mix(v173); }
mix(((double) (Math.abs(((double) ((m9()) + ((double) (Math.floor(((double) ((p0))))))))))));
}
synchronized (first){
try{
mix(((Node) (Object) (((((Node) null)).fNode).m25())));
p0 = ((long) (((long) ((m19((first), (0))) >>> ((int) (Math.abs((10))))))));
sint = ((int) (Math.max((2), (Integer.MAX_VALUE))));
}
catch (RuntimeException v179) { mix(v179); }
}
}
catch (RuntimeException e) { mix(e); }
try{
switch ((((((Node) null)).fNode).m45(((int) ((sint) * (2))))) % 6) {
case -1:{
long v184 = ((long) (Math.max((m19((second), (10))), ((long) (p0 ^ (1L))))));
(second).fNode = (((first).m25()).m25());
mix(((byte) (Math.max(((first).fbyte = ((byte) 1)), ((byte) (((byte) 255) * ((byte) Integer.MIN_VALUE)))))));
}
break;case 39:{
mix((1000003));
}
case 40:{
p1 = ((char) (Long.rotateLeft(((char) (Integer.reverseBytes(((char) (((false) ? p1 : p1) ^ ((char) 10)))))), ((int) ((1000003) & (-1))))));
(first).fNode = ((Node) (Object) ((second)));
long v190 = ((long) (((second).m10((1f), (false), ((char) 0))) * ((long) (Long.rotateRight(p0, (1000003))))));
(first).fint = ((((Node) null)).m6(((short) 7), (first), (3)));
}
break;case 42:{
(second).fNode = (new Node((2), (((Node) null))));
mix((p0));
mix(((m12(p0, (1.0), (1e300))).fbyte));
int v195 = ((int) (((int) ((255) - (7))) & ((int) (Math.max(((int) (((int) (p1)) >> (255))), (2))))));
}
case 43:{
(((Node) null)).fbyte = ((byte) Integer.MAX_VALUE);
(((Node) null)).fdouble = (m9());
mix(((int) ((m30()) * ((int) (((first).m17(((short) 1))) & ((int) ((64) + (255))))))));
long v199 = ((long) (Math.min(((long) ((-1L) * (4096L))), ((((Node) null)).m37(((short) 2), p0)))));
}
break;case 44:{
mix(((byte) ((first).fbyte++)));
Node v201 = (((false) ? (((Node) null)) : (first)).m25());
v201.fboolean = (false);
v201.fdouble = (m9());
}
break;}
for (int v204 = 0; v204 < 3; v204++){
for (int v205 = 0; v205 < 3; v205++){
byte v206 = (((first).m25()).fbyte);
}
}
mix((0));
if (((p1 >= p1) ? (sboolean) : ((second).m14((false), (Integer.MIN_VALUE), (0f), (Double.NaN), (64), p1, (1e300), p0, (first), p0)))){
(first).fboolean = ((Integer.MAX_VALUE) > (0));
if ((((Node) (Object) (second)).m14((false), (Integer.MAX_VALUE), (3e20f), (-0.0), (255), ((char) (((char) -1) - p1)), (1.0), (0L), (new Node((255), (second))), p0))){
mix((((double) (Math.max(((double) (Math.max((((second).fboolean = (false)) ? ((double) ((Double.NaN))) : ((double) (((double) ((0.0))) + (-0.0)))), ((double) ((m9()) + (m9())))))), ((double) (Math.floor(((double) ((0.0) * (1.0))))))))) <= (sdouble = (adouble[((aNode[(2) & 7]).fint = ((second).fint = (Integer.MAX_VALUE))) & 7]))));
}
else{
int v212 = ((int) (Long.rotateRight(((((Node) null)).m15(((short) 64), (1f))), ((first).fint = (64)))));
}
try{
(first).fshort = ((new Node(((int) (((int) (Long.bitCount((3)))) | (Integer.MAX_VALUE))), ((first).fNode = (first)))).m29(((int) (aint[(1) & 7] += ((int) (Integer.numberOfLeadingZeros((aint[(64) % 9])))))), ((double) (((byte) (((byte) ((1e300))) >>> (Integer.MAX_VALUE))))), ((long) (((long) (((first).m10((1f), (false), ((char) -1))) + p0)) - ((second).m20()))), (Double.NaN), ((short) (Long.rotateRight(((true) ? ((short) 3) : ((short) Integer.MAX_VALUE)), (aint[(-1) & 7])))), ((int) (((second).fint) | (64))), (((first)) instanceof Late), ((long) ((first).flong++)), (3e20f), ((short) 2)));
(((Node) null)).fint = ((((second).fboolean = (true)) ? ((((Node) null))) : ((first))).fint);
}
catch (RuntimeException v213) { mix(v213); }
}
else{
for (int v216 = 0; v216 < 3; v216++){
(first).fboolean = (false);
}
(first).fint = ((int) (-((7))));
}
}
catch (RuntimeException e) { mix(e); }
try{
(first).fNode = (sNode = (new Node(((int) (Math.max(((int) (-((m30())))), (3)))), ((Node) (Object) (first)))));
for (int v220 = 0; v220 < 3; v220++){
mix(((long) (((false) ? p0 : (4096L)) | (slong = ((long) ((m22()) / ((-1L) | 1)))))));
try{
(((Node) null)).fint = ((int) (((first).m28(p0, (Float.NaN), p0, (64), (7), (false), (-2.5f), (255), (3), (-0.0))).fint++));
}
catch (RuntimeException v222) { mix(v222); }
aNode[(3) % 9] = (((Node) null));
}
try{
if ((((second).m25()) instanceof Late)){
mix((m30()));
mix(((1f)));
mix(((float) (afloat[(7) & 7] += (3e20f))));
}
else{
mix(((sNode).fint = ((new Node((((second).m14((false), (1), (Float.NaN), (0.0), (7), ((char) 1000003), (-0.0), p0, (((Node) null)), p0)) ? ((int) (Math.max((10), (10)))) : ((int) ((7) << (7)))), (((false) ? (((Node) null)) : (first)).fNode = ((first).fNode = (second))))).fint)));
}
try{
(first).fint = ((int) ((0) | (255)));
}
catch (RuntimeException v231) { mix(v231); }
aint[(Integer.MIN_VALUE) & 7] = (((second)).m15(((short) 10), ((float) (((float) ((-2.5f))) * (1f)))));
long v234 = ((long) (((long) (p0 | (1L))) % ((true) ? (5L) : p0)));
}
catch (RuntimeException v225) { mix(v225); }
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
return (Integer.MAX_VALUE);
}
 static long m235(int p0, int p1, byte p2, int p3, short p4) {
try{
switch (((int) ((p0) & ((int) (Math.abs(p1))))) % 6) {
case -2:{
mix((((Node) (Object) (first)).m29(((true) ? p3 : (Integer.MAX_VALUE)), (-7.25), ((long) (((first).flong) / 3)), (-0.0), p4, ((int) (((int) (p3 - (3))) + (1))), (true), ((first).flong = (0L)), (0f), ((short) 64))));
mix((((((Node) null)).fboolean = (true)) ? (m19((second), p3)) : ((long) ((5L) + (-1L)))));
}
case -1:{
mix((4096L));
mix(((((Node) null))));
}
case 39:{
mix((1f));
}
case 40:{
char v242 = ((char) (((char) ((first).fchar--)) & ((char) (((char) 7) % 3))));
}
break;case 42:{
p0 = (Integer.MIN_VALUE);
}
case 44:{
(second).fbyte = ((byte) (p3));
ashort[(64) & 7] = ((first).m29(p0, (Double.NaN), (0x80000000L), (1e300), p4, p0, (true), (0x80000000L), (3e20f), ((short) 0)));
}
}
mix((((second)) instanceof Late));
}
catch (RuntimeException e) { mix(e); }
try{
for (int v247 = 0; v247 < 3; v247++){
switch ((((first).m25()).m24(p2, (p0 = p1))) % 6) {
case -2:{
p4 = ((short) ((p4) >>> ((int) (Math.multiplyHigh(((first).m47((1e300), (true), p2, (Long.MIN_VALUE), p1, p2, ((char) -1), (1L), ((char) 7), (-2.5f))), ((int) (((false) ? p1 : (Integer.MIN_VALUE)) >> p0)))))));
}
break;case -1:{
int v250 = ((int) (Long.rotateRight(((int) ((p1) ^ p0)), ((first).m8(p4)))));
}
break;case 0:{
(((Node) null)).fboolean = (p2 < p2);
(first).fboolean = (false);
int v253 = ((int) ((p3) / 1000));
(first).flong = ((long) (((first).flong) & ((long) (-(((first).m13((1f), (-0f))))))));
}
case 40:{
(first).fboolean = (((double) ((m9()))) != (m9()));
}
case 42:{
mix(((byte) (-(((byte) ((0x80000000L)))))));
p3 = ((int) (((int) (p0++)) - (p3)));
(first).fdouble = ((true) ? (1e300) : (1.0));
mix(((first).m26((0.0))));
}
break;case 82:{
mix(((((new Node(((int) (((int) (p0 & (64))) & p0)), ((first)))).fdouble = (((Node) (Object) (((Node) null))).fdouble)) != ((((first).fNode).m14(((((Node) null)).fboolean), ((int) ((-1) * (64))), ((1f)), (m9()), (3), ((char) 255), (0.0), (1L), (first), ((long) ((5L) * (0x123456789abL))))) ? (((first)).fdouble = ((double) ((second).fdouble++))) : (((true) ^ (false)) ? ((((Node) null)).fdouble) : ((double) (-((0.0))))))) ? ((((byte) (Math.abs(((((Node) null)).m21((0L)))))) < ((byte) (Long.reverseBytes((abyte[p1 % 9] = p2))))) ? ((((((Node) null)) instanceof Runnable) ? ((second).m41(p1, (true), (false), p4, (0x123456789abL), (Integer.MIN_VALUE), (true), (1e300), (5L), p4)) : ((true) ? (4096L) : (0L))) != (((first).fNode).flong = ((first).m13((-2.5f), (0f))))) : ((m4((3e20f))) > (achar[(aint[(Integer.MIN_VALUE) & 7]) & 7] = ((char) (((true) ? ((char) -1) : ((char) 0)) & ((char) 2)))))) : ((((p3 == p0) ? ((Node) (Object) (second)) : ((Node) (Object) (first))).fNode = (((((Node) null))).m28(((long) (Math.multiplyHigh((0x123456789abL), p1))), ((float) (Math.floor((-0f)))), (4096L), p1, ((first).fint = p1), (true), ((true) ? (-0f) : (-2.5f)), p3, ((false) ? p0 : p3), ((double) (Math.sqrt(((double) (((double) ((adouble[p1 & 7] = (1e300)) + (-0.0))) + (Double.NaN))))))))).fboolean)));
p2 = ((byte) (((byte) (Math.multiplyHigh(((byte) (((false) ? ((byte) 1) : p2) >>> p0)), p1))) & ((byte) (((byte) 3) + p2))));
float v262 = ((float) (((float) ((0f)))));
(first).fchar = ((char) (-(((char) 2))));
}
break;}
for (int v264 = 0; v264 < 3; v264++){
ashort[p0 & 7] = ((((Node) null)).fshort);
long v266 = (m22());
mix(((aNode[(sint) % 9]).m32(((new Node(p3, (((Node) null)))).m26((1.0))))));
char v268 = (((false) ? (first) : (((Node) null))).m46());
}
if ((((first)).m44((-1L), (1000003), (true)))){
mix((((new Node(p1, (first))).fNode).m48((4096L), (0.0), ((char) 0), ((int) (p3--)), ((int) (((int) (-((64)))) - (p1 = (-1)))), p4, (((first)).m47(((double) ((0.0) + (-7.25))), (true), p2, ((((Node) null)).flong = (5L)), p3, p2, ((char) 2), (Long.MIN_VALUE), ((char) 1), ((true) ? (-0f) : (0f)))), ((char) ((first).fchar--)), p2, ((int) (Long.rotateLeft(((int) (p3 / 1000)), (m34(p4, p0))))))));
(second).fdouble = ((double) (Math.abs(((double) (((double) ((first).fdouble++)))))));
aint[p3 & 7] = p1;
}
else{
(((Node) null)).fNode = ((((Node) null)));
mix(((float) (sfloat++)));
long v275 = (((first).fNode = (((Node) null))).m20());
}
}
synchronized (first){
try{
mix((((first)).m46()));
byte v279 = ((byte) (((float) (Math.floor((0f))))));
float v280 = ((float) (((float) (Math.min((-0f), (-0f)))) + ((float) (((float) ((0f) / (Float.NaN))) + (-2.5f)))));
double v281 = (m9());
}
catch (RuntimeException v277) { mix(v277); }
try{
(second).fboolean = ((0.0) == (1e300));
double v284 = ((double) (Math.floor(((double) (((((Node) null)).fdouble) / (-0.0))))));
long v285 = (m19((first), p0));
}
catch (RuntimeException v282) { mix(v282); }
switch ((((first).m26((1e300))).m15(((short) (((short) 255) ^ p4)), (1f))) % 6) {
case -2:{
p0 = ((int) (p1 += (sint)));
aNode[(Integer.MIN_VALUE) % 9] = ((new Node((p1), (sNode))).m25());
char v289 = ((char) (Long.reverseBytes(((char) ((first).fchar--)))));
p3 = (p0 = ((int) (Math.min(((int) ((255) ^ p0)), ((int) (Integer.numberOfTrailingZeros(p0)))))));
}
break;case 38:{
(first).fdouble = ((double) (((second).fdouble) / (m9())));
p3 = (sint = (p1));
Node v293 = ((first));
}
case 39:{
char v294 = ((char) (((char) (-(((second).m46())))) | ((second).fchar = ((char) 64))));
mix(((int) (Math.abs(((int) (((int) (p2)) + (m34(p4, p0))))))));
boolean v296 = ((((short) 1000003) == p4) && (v294 <= v294));
}
break;case 40:{
boolean v297 = (((first).fNode).m1(((first)), p1, (((Node) null)), (p1 < (7)), (-2.5f), ((short) 255), ((true) ? p0 : (Integer.MIN_VALUE)), (1), (true), p1));
}
break;case 41:{
mix((Long.MIN_VALUE));
(((Node) null)).fint = ((int) (Long.rotateRight(p0, p0)));
}
case 43:{
p1 = ((int) (((int) ((-1) | p1)) | ((int) (((int) (-(((int) (Integer.bitCount(p1)))))) >>> p1))));
mix(((short) (((short) (((new Node(p1, (first))).m29(((int) (p3 % -1)), (1.0), (0L), (1e300), p4, (64), (p2 != ((byte) 2)), (5L), (3e20f), ((first).m29(p1, (-7.25), (1L), (0.0), p4, p1, (false), (5L), (0f), p4)))) / 3)) / ((((first).m1((first), p3, (((Node) null)), (true), (-2.5f), p4, (10), p1, (true), (255))) ? ((first).fboolean) : ((3e20f) == (Float.NaN))) ? ((short) (((short) (((short) (p4 - p4)) | p4)) / 8)) : ((short) (((false) ? p4 : ((short) 1)) + (p4)))))));
(first).fNode = ((Node) (Object) ((((Node) null))));
}
break;}
}
}
catch (RuntimeException e) { mix(e); }
try{
if ((((char) (((char) (schar++)) - ((char) 64))) <= ((char) (((char) (Math.min(((char) 3), ((char) Integer.MAX_VALUE)))) | ((char) 2))))){
for (int v304 = 0; v304 < 3; v304++){
(first).fchar = ((char) -1);
(((Node) null)).fint = ((int) (Math.abs((m38(p1)))));
mix((slong));
}
}
else{
if (((p2 == ((byte) 7)) && ((true) && (false)))){
long v309 = ((long) (((first).m13((Float.NaN), (1f))) - ((long) ((0x123456789abL) % 8))));
}
else{
mix(((false) ? (((Node) null)) : (first)));
}
}
synchronized (first){
(((Node) null)).fdouble = (1e300);
adouble[p1 & 7] = ((double) (((double) ((3e20f))) / (((false) ? (second) : (((Node) null))).fdouble)));
if ((((true) ? p1 : p3) >= ((int) (-(((int) (Math.max(((int) (((second).m47((-7.25), (true), p2, (0x123456789abL), p0, p2, ((char) 1000003), (4096L), ((char) 10), (Float.NaN))) ^ (2))), (Integer.MAX_VALUE))))))))){
(first).fchar = (((Node) (Object) (first)).m46());
mix(((float) (((float) (afloat[(64) % 9]++)) - ((float) (Math.abs(((3e20f))))))));
}
else{
(second).fdouble = (-7.25);
}
(first).fboolean = (true);
}
(second).fboolean = (((long) ((5L))) == ((second).flong));
}
catch (RuntimeException e) { mix(e); }
try{
p2 = (abyte[((int) (Math.abs(((int) (p1 & p0))))) & 7] = (((first).fNode).m21((0x80000000L))));
(second).fboolean = (((true) ? (true) : (false)) || ((first).m0(p1, (0x80000000L), (1e300))));
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
return (Long.MIN_VALUE);
}
 Node m322(short p0, int p1, boolean p2, byte p3, int p4, Node p5, byte p6, int p7, long p8, double p9, int p10, int p11) {
try{
for (int v323 = 0; v323 < 3; v323++){
p5.ffloat = ((float) (Math.min(((float) (Math.min(((0f)), (0f)))), (1f))));
synchronized (first){
mix(((double) (Math.abs((m9())))));
mix(p5);
}
try{
int v329 = (m34(p0, (64)));
long v330 = ((long) (((long) (p8 + p8)) + (p8 = p8)));
short v331 = (this.m29(p1, (0.0), p8, p9, p0, ((int) (Long.rotateLeft(p4, p7))), (p6 == ((byte) 64)), ((long) (Math.abs(v330))), ((float) ((-0f) - (-0f))), p0));
int v332 = ((int) ((this.fint) - (aint[p10 & 7])));
}
catch (RuntimeException v328) { mix(v328); }
switch ((aint[((int) (-((Integer.MIN_VALUE)))) % 9]) % 6) {
case -1:{
int v334 = ((int) (((int) (p10 >>> (64))) % -1));
p5 = (p5);
}
break;case 0:{
long v336 = ((p2) ? ((long) (p8 += (m22()))) : ((long) ((m19(p5, p7)) - p8)));
p2 = (p10 >= p10);
}
case 2:{
p5 = (p5);
mix((this.m45(((int) ((p1) / ((false) ? p4 : p10))))));
mix(((int) (p9)));
along[p4 % 9] = ((long) (-((p2 ? p8 : p8))));
}
break;case 3:{
p5.flong = ((long) (Long.reverseBytes(((long) (((long) (p8 + p8)))))));
p1 = ((new Node(((int) (Math.abs(p10))), (p5))).m17(((short) ((p5.fshort) + p0))));
Node v344 = (this.m28((5L), (0f), p8, p7, (10), p2, (-2.5f), p7, ((int) (-(p10))), p9));
this.fint = ((int) ((-2.5f)));
}
break;case 4:{
p4 = ((int) ((p2 ? p1 : p10) - (p10)));
this.fchar = ((char) 1);
}
break;case 5:{
mix((p9));
boolean v349 = ((m2(p4, p7)) == ((long) (slong--)));
}
}
}
if ((p2 = (p6 >= p3))){
try{
p9 = p9;
short v353 = ((m12(p8, p9, p9)).m29(p4, p9, p8, ((false) ? p9 : p9), ((short) (Long.rotateLeft(((short) (p1)), p1))), p4, (true), p8, (3e20f), ((short) ((p5.m29(p4, (0.0), p8, p9, p0, p11, p2, p8, (Float.NaN), p0)) >> p7))));
}
catch (RuntimeException v351) { mix(v351); }
}
else{
this.fchar = (((p2 ? p5 : p5).m1(p5, ((int) (p9)), (p5), p2, (1f), p0, p7, (Integer.MIN_VALUE), (false), p7)) ? ((char) (((char) ((Float.NaN))))) : ((char) ((m4((0f))) / -7)));
}
}
catch (RuntimeException e) { mix(e); }
try{
long v355 = ((long) ((p8) >> (aint[p4 & 7] = (10))));
synchronized (first){
switch (((int) (Long.bitCount(((int) (p10 % -7))))) % 6) {
case 37:{
mix(((short) 7));
short v359 = ((p5).m29(((int) ((p5.m35()) & p7)), p9, (this.m20()), p9, ((short) (((short) (p0 + p0)) * p0)), ((int) ((p2 ? p1 : p4) - (Integer.MAX_VALUE))), ((7) <= p11), v355, (-2.5f), p0));
p5.fint = p10;
}
break;case 77:{
int v361 = ((int) (p4 += ((int) (p10--))));
}
case 79:{
p2 = ((p6 = ((byte) (p6 % 3))) < ((byte) (((byte) (((byte) (((byte) (((byte) (((char) 0))) ^ p6)) >> (-1))) | p6)) | ((byte) (p6 >> p7)))));
p1 = (m34(p0, p11));
}
break;case 119:{
this.ffloat = ((float) ((p2 ? (3e20f) : (Float.NaN))));
}
case 120:{
this.ffloat = ((float) (((float) (this.ffloat += (0f))) + (3e20f)));
}
case 122:{
short v366 = ((short) (this.fshort++));
p7 = (1);
mix(((int) (((int) (p10 + p11)) - ((int) (((int) (p1 * (2))) >> ((int) ((m34(v366, p4)) % 8)))))));
}
}
}
}
catch (RuntimeException e) { mix(e); }
try{
p11 = ((int) (Long.rotateRight(p7, p10)));
mix(((p2 = (((int) ((p4 = (2)) + ((int) (Math.min((m38(p11)), p1))))) > ((int) (Math.multiplyHigh((p11), ((int) ((this.m6(p0, (first), p10)) % 1000))))))) ? (p0 = (((p2 ? p5 : p5).fNode = (this.fNode)).m29(p10, ((this.m0(p11, p8, (-0.0))) ? ((double) (((double) (((double) (((double) (Math.max((p9), p9))) / (Double.NaN))) % (0.0))) - p9)) : (m9())), (this.flong), (p2 ? p9 : p9), (p0), (64), ((-0f) > (-0f)), p8, ((Float.NaN)), ((short) (Math.abs((p5.m29(p7, p9, (0x80000000L), p9, p0, p1, p2, p8, (1f), p0)))))))) : (this.m29((this.fint = ((int) (Integer.numberOfLeadingZeros(((int) (Integer.bitCount(p11))))))), (p9), p8, ((double) ((adouble[(64) & 7] = p9))), ((short) (Long.numberOfTrailingZeros(p0))), (p1), (this.m44(p8, ((int) ((-2.5f))), (false))), (along[((int) (p7 + p11)) & 7]), (this.ffloat), (p5.m29(p4, p9, p8, (Double.NaN), p0, p11, p2, p8, (-0f), p0))))));
}
catch (RuntimeException e) { mix(e); }
try{
mix(((int) (((int) (Long.rotateRight(p1, p10))) | ((int) (Math.multiplyHigh(((int) (Math.max((this.fint = ((int) (p7 ^ p4))), ((int) (Math.multiplyHigh(((int) (p11 + (10))), (p4))))))), (this.m15(p0, (1f)))))))));
try{
p11 = p7;
int v374 = ((int) (((int) (((int) (Long.rotateLeft((this.m39(p8, p7, p0, (Float.NaN), p7, (10), ((short) -1), (4096L), p9, p6)), (64)))) * p10)) & (p5.m39(p8, p7, p0, (-2.5f), p11, p4, p0, (5L), p9, p3))));
p8 = p8;
}
catch (RuntimeException v372) { mix(v372); }
synchronized (first){
try{
int v378 = (this.m47(p9, p2, ((byte) -1), ((false) ? p8 : p8), (Integer.MAX_VALUE), p3, ((char) 255), p8, ((char) 10), (1f)));
}
catch (RuntimeException v377) { mix(v377); }
try{
long v380 = ((long) (((long) (p8 + p8)) & (p8 = p8)));
boolean v381 = (this.fboolean = (p5.fboolean));
this.fint = ((int) (((int) (Integer.reverseBytes(((int) (p1 ^ (10)))))) << ((int) (((int) (-(((int) ((p5.m39(v380, p10, p0, (-2.5f), p7, p7, p0, (1L), (1.0), ((byte) 3))) + p1))))) - (0)))));
}
catch (RuntimeException v379) { mix(v379); }
this.flong = ((long) ((this.m8(((short) 3)))));
}
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
mix(p5);
mix(p6);
mix(p7);
mix(p8);
mix(p9);
mix(p10);
mix(p11);
return p5;
}
 short m384(int p0, int p1, short p2, long p3, float p4, boolean p5, short p6, int p7, int p8, Node p9, int p10, long p11) {
try{
mix(((int) (Math.multiplyHigh((p5 ? p0 : (-1)), ((int) ((-0f)))))));
try{
if ((((byte) (((byte) Integer.MAX_VALUE) / 8)) != ((byte) (((byte) 0) | ((byte) 64))))){
p10 = ((int) (p2));
this.fdouble = ((double) ((p5 ? (1e300) : (-7.25)) - ((((char) 0) >= ((char) 2)) ? (m9()) : (this.fdouble))));
float v390 = (p4);
}
else{
p3 = p3;
short v392 = (this.m29(p1, ((double) (((double) ((-7.25) - (Double.NaN))) - (-0.0))), p11, (-7.25), p6, p7, (true), ((long) (p6)), (p4), p6));
long v393 = ((long) (((long) (((long) (p0)) + p11)) >>> ((int) (Math.abs(((int) ((2))))))));
p11 = ((p9).m10((this.ffloat = p4), (p5 ? p5 : p5), (m4(p4))));
}
for (int v395 = 0; v395 < 3; v395++){
this.fNode = (new Node((p8), ((Node) (Object) p9)));
float v397 = (p4);
}
}
catch (RuntimeException v386) { mix(v386); }
try{
for (int v399 = 0; v399 < 3; v399++){
p5 = (p5);
p0 = ((int) (p1++));
}
}
catch (RuntimeException v398) { mix(v398); }
switch (((int) (((int) (p1 << (-1))) ^ ((int) (Math.abs(p7))))) % 6) {
case -2:{
p9.fbyte = (this.m21(p11));
}
case 0:{
p1 = p10;
p1 = p10;
boolean v406 = ((m12((0x123456789abL), (0.0), (1e300))).m0(p1, p11, ((double) (Math.max(((double) (-((1.0)))), (0.0))))));
short v407 = (p2);
}
break;case 1:{
int v408 = (this.m47(((double) ((-0.0) * (-0.0))), p5, ((byte) -1), ((false) ? p3 : p11), p1, ((byte) 0), ((char) Integer.MAX_VALUE), ((long) (p3 >> (0))), ((char) 1), p4));
boolean v409 = (p5 = (p5 || p5));
this.fbyte = (this.fbyte);
mix((this.m1((aNode[p10 % 9] = p9), (2), (this.m25()), ((true) ? v409 : (false)), p4, ((short) (((short) (Math.max(p2, p2))) & p2)), p10, (v408), (this.fboolean = p5), v408)));
}
case 3:{
p10 = ((int) (Long.reverseBytes(p1)));
boolean v413 = (m31((p11 = p3)));
p9.fbyte = (this.fbyte = ((byte) Integer.MAX_VALUE));
int v415 = (((((Node) null)) instanceof Late) ? ((int) (Math.min((-1), (Integer.MAX_VALUE)))) : (p7));
}
break;case 4:{
mix(((int) ((this.fint) % (m30()))));
boolean v417 = (aboolean[((int) (p10 & p10)) & 7]);
mix(((byte) (Integer.bitCount((p9.m32(p9))))));
}
break;case 6:{
achar[p0 & 7] = ((char) Integer.MIN_VALUE);
p4 = (-2.5f);
}
break;}
}
catch (RuntimeException e) { mix(e); }
try{
switch (((int) (sint++)) % 6) {
case -2:{
boolean v422 = (((int) (Long.numberOfTrailingZeros(p7))) <= (p1 = p7));
}
break;case 38:{
this.fbyte = ((byte) -1);
int v424 = ((int) (Long.rotateRight(((int) (((byte) -1))), (p5 ? (2) : (Integer.MIN_VALUE)))));
mix(p2);
}
break;case 39:{
p2 = p6;
mix(p1);
p9.flong = (1L);
}
break;case 79:{
mix(((int) (p10 + p8)));
mix((p6));
}
break;case 80:{
float v431 = ((float) (((byte) (Math.min(((byte) Integer.MAX_VALUE), ((byte) 10))))));
mix(((int) (Integer.reverseBytes(((int) ((m34(((short) 255), (1000003))) - p0))))));
}
case 81:{
mix((schar));
ashort[p0 & 7] = ((short) (((short) (p2++)) / 8));
boolean v435 = (((char) (Long.rotateRight(((char) 10), p0))) <= ((second).fchar));
}
break;}
for (int v436 = 0; v436 < 3; v436++){
synchronized (first){
p7 = p1;
mix((p9.m29(p10, (1e300), p3, (1.0), ((short) 10), p10, p5, (4096L), p4, p2)));
this.fbyte = ((byte) 1000003);
}
mix(((this.m14((((true) ? (1e300) : (Double.NaN)) < ((double) ((p9.fdouble = (-7.25))))), (this.m15(p6, p4)), ((float) (-((this.ffloat)))), ((double) ((this.fdouble = (1.0)) / ((double) (this.fdouble--)))), p7, ((char) (p3)), (-0.0), p11, (p9), (0x123456789abL))) ? (this.m29((2), ((double) (((char) 1000003))), (m2(p8, p0)), (-7.25), (p9.m29(p8, (-0.0), p11, (0.0), ((short) 2), (3), (true), p3, p4, p2)), ((int) (Math.abs((p10)))), (false), (this.m20()), (p4), (this.fshort))) : ((short) (((short) (Math.max(((short) 1000003), p6))) + ((short) ((p5 ? p6 : p2) % 3))))));
try{
mix(((((true) ? p5 : (true)) ? (p9 = p9) : (new Node(p1, p9))).fbyte = ((byte) (Math.multiplyHigh((this.m32(p9)), (p8))))));
Node v444 = (p9);
mix(((short) (Long.rotateRight(((short) (p6 + p6)), p0))));
}
catch (RuntimeException v442) { mix(v442); }
try{
p8 = ((int) ((this.m47((Double.NaN), ((1f) != (1f)), ((byte) (((byte) Integer.MIN_VALUE) * ((byte) 7))), p3, p7, ((byte) 1000003), ((char) -1), p3, ((char) 64), (3e20f))) >>> ((aNode[p10 % 9]).m17(p2))));
int v448 = (p7);
}
catch (RuntimeException v446) { mix(v446); }
}
}
catch (RuntimeException e) { mix(e); }
try{
abyte[p0 & 7] = (this.m21(((long) (Long.rotateLeft((p9.flong), p0)))));
mix((this.m46()));
}
catch (RuntimeException e) { mix(e); }
try{
if ((((int) (p1 | p0)) >= ((int) (Integer.numberOfTrailingZeros(p7))))){
if ((p5)){
p4 = ((float) ((p5 ? p4 : p4) / ((float) (((float) (Math.min((0f), p4))) - (this.ffloat)))));
byte v454 = ((byte) ((this.fbyte) / (((byte) 7) | 1)));
p9 = (p9 = (second));
}
else{
float v456 = (p4);
this.fbyte = ((byte) ((this.fbyte) | (this.m21(p11))));
}
if ((((float) ((-2.5f) + p4)) < ((0f)))){
short v459 = (p2);
this.flong = ((long) (((char) -1)));
int v461 = (this.m39((p5 ? (0L) : (-1L)), (64), p6, p4, (this.m17(p6)), ((int) ((p7 = p0) ^ p8)), p6, p11, (-0.0), ((byte) ((this.fbyte) * ((byte) 3)))));
mix(((byte) (Math.max((this.fbyte), ((byte) (Math.abs(((byte) (p4)))))))));
}
else{
aNode[p10 & 7] = ((Node) (Object) (p9));
int v464 = (this.fint = ((int) (Long.numberOfTrailingZeros((this.m24(((byte) 0), p1))))));
this.flong = ((p9 = (p9)).m13((0f), (sfloat)));
float v466 = ((p5 ? p5 : p5) ? ((float) (((3e20f)) * (Float.NaN))) : (p4));
}
try{
p2 = (p2);
this.ffloat = p4;
p6 = ((short) (Math.min(((short) 64), p6)));
}
catch (RuntimeException v467) { mix(v467); }
if ((m31(p3))){
p4 = (((Node) (Object) (first)).ffloat);
mix((((p11) != (m2(p10, p0))) || (((((byte) ((this.m21((Long.MIN_VALUE))) + ((byte) 255))) != ((byte) (((byte) 64) + ((byte) 64)))) ? ((double) ((m9()) + (p9.fdouble))) : (this.fdouble = ((double) (p10)))) > ((double) (Math.min((m9()), ((double) (((double) (((double) ((1e300) + (-7.25))))) / (m9())))))))));
mix(((char) (Math.abs(((char) ((m4(p4)) & ((char) Integer.MIN_VALUE)))))));
byte v475 = (this.fbyte = (abyte[p10 & 7] = ((byte) 0)));
}
else{
this.fchar = ((char) (((char) (Long.numberOfLeadingZeros(((char) (((char) (this.fchar += ((char) -1))) - ((char) 10)))))) >> (aint[((int) (Long.numberOfLeadingZeros(((int) (sint++))))) & 7])));
mix(((int) (((int) (-((p0)))) << ((int) (((int) (-(p0))) << ((int) (Long.rotateLeft(((int) ((p7 = (3)) - p10)), ((m31(p3)) ? (p1 = (255)) : ((int) ((3) - p0)))))))))));
mix((this.m33((1))));
p1 = p1;
}
}
else{
for (int v480 = 0; v480 < 3; v480++){
mix((-1));
mix((Integer.MIN_VALUE));
}
if (((this.m10(p4, (true), ((char) Integer.MIN_VALUE))) < (p11))){
float v484 = (afloat[(p0) % 9] = ((float) (this.ffloat--)));
mix((p0));
this.fNode = (p9);
double v487 = (m9());
}
else{
this.fdouble = (m9());
int v489 = ((p9).fint = (this.m24(((byte) 64), (Integer.MIN_VALUE))));
}
}
synchronized (first){
for (int v491 = 0; v491 < 3; v491++){
p11 = (p3);
mix((this.fint));
}
int v494 = (p10);
}
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
mix(p5);
mix(p6);
mix(p7);
mix(p8);
mix(p9);
mix(p10);
mix(p11);
return p6;
}
 int m495(Node p0, Node p1) {
try{
p1.flong = (((0) > (Integer.MAX_VALUE)) ? (p1.flong = (-1L)) : ((long) (((long) (Math.abs((0L)))) >> (0))));
for (int v497 = 0; v497 < 3; v497++){
synchronized (first){
long v499 = (this.m10((0f), (true), (this.fchar = ((char) 1000003))));
p0.ffloat = (-2.5f);
}
try{
mix((true));
mix(((float) (Math.floor((1f)))));
Node v504 = (((false) || (true)) ? (p1) : (p1));
this.fboolean = (true);
}
catch (RuntimeException v501) { mix(v501); }
synchronized (first){
long v507 = ((long) (-(((long) (Math.min((0x80000000L), (0x123456789abL)))))));
this.fshort = ((short) (Math.min((this.m29((1), (1e300), v507, (1e300), ((short) 1000003), (3), (true), v507, (0f), ((short) 1))), ((short) 0))));
mix(((float) (this.ffloat--)));
}
mix(((this.m26(((true) ? (Double.NaN) : (-0.0)))).fbyte = (this.m21((0x123456789abL)))));
}
try{
for (int v512 = 0; v512 < 3; v512++){
mix((this.ffloat));
this.fNode = ((Node) (Object) (first));
long v515 = ((long) ((first).flong += ((long) ((along[(1000003) & 7] = (0L)) | (5L)))));
}
}
catch (RuntimeException v511) { mix(v511); }
}
catch (RuntimeException e) { mix(e); }
try{
p0.fbyte = ((byte) 64);
switch ((this.fint = ((int) (Math.abs(((int) (Long.rotateLeft((2), (10)))))))) % 6) {
case -2:{
float v518 = ((-0f));
p0 = p0;
long v520 = ((long) ((m2((255), (Integer.MAX_VALUE))) | ((false) ? (-1L) : (0x123456789abL))));
}
case -1:{
long v521 = (this.m41((p0.fint = (255)), (true), (false), ((short) (Math.abs(((short) 255)))), (p1.m37(((short) 7), (-1L))), (Integer.MIN_VALUE), (((char) Integer.MIN_VALUE) > ((char) 1)), (this.fdouble = (0.0)), (5L), ((short) 255)));
}
case 0:{
sint = ((((Node) null)).m45((0)));
this.fboolean = ((7) < (3));
Node v524 = (new Node((this.m45((Integer.MAX_VALUE))), ((second))));
}
break;case 1:{
this.fint = ((this.m26((1e300))).fint);
}
case 2:{
mix(((int) (((int) (Long.rotateRight(((int) (Math.multiplyHigh((3), (3)))), (1000003)))) - ((p1).fint = (this.fint = (2))))));
mix(((int) ((this.m47((1e300), (true), ((byte) Integer.MAX_VALUE), (0L), (1000003), ((byte) 1), ((char) -1), (0x123456789abL), ((char) Integer.MAX_VALUE), (-0f))) - (((this.fint) == (sint = (255))) ? ((int) (Math.min(((int) (((false) ? (64) : (Integer.MAX_VALUE)) / -1)), ((int) ((Double.NaN)))))) : ((int) (Math.multiplyHigh((m34(((short) Integer.MAX_VALUE), (Integer.MIN_VALUE))), ((int) (((int) (((int) ((this.fint) + (-1))) | (1000003))) * (10))))))))));
}
case 3:{
mix((false));
mix((this.flong));
}
}
for (int v530 = 0; v530 < 3; v530++){
if (((this.m44((Long.MIN_VALUE), (10), (true))) ^ ((false) && (false)))){
p1 = ((((char) 3) == ((char) 3)) ? (p1) : (p0));
}
else{
slong = ((long) (this.flong += ((true) ? (4096L) : (0x123456789abL))));
}
synchronized (first){
sdouble = ((double) (((int) (Long.rotateRight((10), (64))))));
p1.fint = (this.fint);
sshort = ((this.fboolean) ? ((short) (Math.max(((short) 10), ((short) 255)))) : ((short) (((false) ? ((short) -1) : ((short) 3)) / 8)));
this.fint = ((int) ((this.m17(((short) 2))) * ((int) (Integer.numberOfLeadingZeros(((int) (((char) -1))))))));
}
}
}
catch (RuntimeException e) { mix(e); }
try{
switch (((p0).m47((-0.0), (true), ((byte) 2), (Long.MIN_VALUE), (-1), ((first).m21((0x123456789abL))), (this.m46()), (Long.MIN_VALUE), (this.fchar), ((float) ((-2.5f) + (Float.NaN))))) % 6) {
case -1:{
p1.fbyte = ((byte) (Math.min(((byte) (((byte) (((byte) Integer.MAX_VALUE) << (-1))) ^ ((byte) 7))), ((byte) (((byte) (((byte) (((char) 3))) ^ ((byte) 0))) * ((byte) Integer.MAX_VALUE))))));
mix(((((3) <= (Integer.MIN_VALUE)) || ((first).fboolean)) ? (adouble[(this.fint = (2)) & 7]) : ((double) (((double) ((adouble[(Integer.MIN_VALUE) % 9] = (-0.0)) - (1e300))) - (m9())))));
mix(((byte) -1));
p0.flong = (this.flong);
}
case 0:{
mix(((sboolean) ? ((m12((-1L), (1e300), (1.0))).fchar) : (((1) >= (10)) ? (m4((0f))) : ((char) (Math.max(((true) ? ((char) 2) : ((char) 1)), ((char) 2)))))));
this.flong = ((long) (Math.max(((long) ((1L) & (4096L))), ((long) (Long.rotateRight((p0.flong), (1)))))));
this.ffloat = ((float) (((char) (Math.max(((char) (Math.abs(((char) (((char) 255)))))), ((char) (Math.abs(((char) 10)))))))));
}
break;case 1:{
mix((m9()));
this.fboolean = (true);
}
case 3:{
abyte[(2) % 9] = ((byte) ((this.fbyte) >>> ((int) (((int) (((true) ? (255) : (2)) + (1000003))) % ((10) | 1)))));
long v550 = (m22());
p0.ffloat = (3e20f);
sfloat = ((float) (Math.ceil(((float) (((-0f)) + ((float) (((float) (Math.abs((0f)))) / (-0f))))))));
}
break;case 4:{
mix(((char) (Math.max(((((float) ((p1.ffloat) / ((float) (Math.abs((0f)))))) != (this.ffloat)) ? (this.fchar) : (((m36((first), (Double.NaN), ((byte) 0))) <= (this.m17(((short) 7)))) ? (this.fchar) : ((char) (((char) (((char) 10) + ((char) 255))) - ((char) (((char) Integer.MIN_VALUE) & ((char) 7))))))), ((char) (((char) (((char) (((char) 64) % -1)) - ((char) 3))) & (((first)).m33((64)))))))));
}
case 6:{
mix((0));
mix((m9()));
abyte[(255) % 9] = ((byte) 3);
aNode[(-1) % 9] = (sNode);
}
break;}
mix((this.m21((0x80000000L))));
for (int v559 = 0; v559 < 3; v559++){
try{
this.fdouble = ((double) (-((m9()))));
sdouble = (adouble[(1000003) & 7] = (0.0));
mix(((long) (Math.min((m22()), ((long) (((long) ((m19(p1, (64))) + (4096L))) / ((1L) | 1)))))));
int v564 = ((int) ((this.m8(((short) 255))) << ((int) ((3) * (1000003)))));
}
catch (RuntimeException v560) { mix(v560); }
}
}
catch (RuntimeException e) { mix(e); }
try{
boolean v565 = (((long) ((0x123456789abL) * (4096L))) <= ((long) (((char) 255))));
this.ffloat = ((1f));
if ((((-0f)) != (this.ffloat))){
p0.fdouble = (Double.NaN);
try{
mix(((float) (Math.rint(((float) (((byte) 1)))))));
mix((new Node((this.m35()), (this.fNode))));
int v572 = ((int) (((byte) (((byte) 3) * ((byte) 64)))));
}
catch (RuntimeException v569) { mix(v569); }
}
else{
for (int v573 = 0; v573 < 3; v573++){
mix((this.m43()));
along[(-1) & 7] = (5L);
v565 = (((p0.m29((Integer.MIN_VALUE), (-7.25), (0L), (1e300), ((short) 7), (Integer.MIN_VALUE), v565, (0x123456789abL), (0f), ((short) 1))) < (p0.fshort)) || ((this.flong = (-1L)) >= (this.flong)));
sint = ((int) (-(((int) (Integer.reverseBytes(((int) (Math.multiplyHigh(((int) (Math.min((2), (1)))), (0))))))))));
}
}
switch ((this.fint = ((int) ((Integer.MIN_VALUE) ^ (0)))) % 6) {
case -2:{
this.fNode = ((((Node) null)));
}
case -1:{
slong = (Long.MIN_VALUE);
}
case 39:{
int v581 = (m11((Float.NaN)));
}
case 40:{
p0 = (p1);
int v583 = ((int) (-(((int) (-((10)))))));
v583 = ((int) (p0.fint++));
}
break;case 41:{
along[(3) % 9] = ((long) (Long.rotateRight((this.m20()), ((true) ? (-1) : (64)))));
float v586 = ((Float.NaN));
}
break;case 81:{
p0.fint = ((int) (((int) (Math.multiplyHigh((v565 ? (Integer.MIN_VALUE) : (10)), (1)))) + (this.m6(((short) 7), p1, (p0.fint = (3))))));
mix((this.fchar));
}
}
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
return (2);
}
 static long m589(int p0, byte p1, boolean p2, int p3, int p4, int p5, int p6, long p7, int p8, byte p9, float p10, float p11) {
try{
if ((((first).m28(p7, (-2.5f), p7, p5, (Integer.MAX_VALUE), (true), p11, p0, p8, (-7.25))).fboolean = ((((Node) null)).m44(p7, p0, p2)))){
switch (((int) ((p7 = p7))) % 6) {
case -1:{
p7 = (p7);
double v593 = ((double) ((m9()) + ((first).fdouble = (1e300))));
}
case 1:{
p9 = p9;
long v595 = (((first).m25()).m13(p11, ((float) ((3)))));
}
case 2:{
(first).fchar = (m4((1f)));
p2 = ((p2) ? (((((Node) null)).m21((-1L))) != (p1)) : (((int) (Math.max(((int) (((int) (p0++)) - p4)), (-1)))) <= ((first).m8(((short) 10)))));
mix((p10));
float v599 = ((p2 ? (second) : (second)).ffloat = (p10));
}
break;case 42:{
(second).fint = (Integer.MAX_VALUE);
(first).fdouble = ((double) ((p7 = ((long) (Math.multiplyHigh(p7, p8))))));
(first).fboolean = p2;
}
break;case 44:{
mix(((byte) (((byte) (p1++)) ^ (((first) instanceof Late) ? ((byte) (p9++)) : (p2 ? p1 : p9)))));
int v604 = ((int) (((int) (p8 / 1000)) ^ ((int) ((Integer.MIN_VALUE) / -7))));
p7 = (m22());
}
case 45:{
(second).fNode = (first);
}
}
synchronized (first){
(first).fchar = ((second).fchar);
p0 = ((((Node) null)).m43());
byte v610 = ((byte) ((p2 ? p9 : p1) ^ (p9)));
mix((m9()));
}
}
else{
short v612 = ((short) (((first).fshort = ((short) -1)) * ((short) (Math.min(((short) 255), ((short) Integer.MAX_VALUE))))));
p7 = ((long) (-(((long) (((long) (Long.numberOfTrailingZeros((slong = p7)))) & ((long) (Math.max((Long.MIN_VALUE), (0L)))))))));
}
try{
switch ((((false) || (false)) ? (p3 = p6) : ((second).m47((-7.25), p2, ((byte) Integer.MIN_VALUE), p7, p6, p9, ((char) 10), p7, ((char) 10), p10))) % 6) {
case -2:{
mix(((int) (((int) (((int) (Integer.numberOfLeadingZeros(p4))) % -7)) * ((int) (((int) (((int) (Math.min((aint[p6 & 7] = p4), p5))) / ((first).m39(p7, (-1), ((short) 64), p10, p5, p3, ((short) 1000003), p7, (1.0), p1)))))))));
}
case -1:{
mix((((Node) null)));
char v618 = ((char) (Long.rotateRight(((((Node) null)).fchar = ((char) 7)), ((int) ((5L))))));
(((Node) null)).ffloat = (p10);
}
case 1:{
p4 = (p0);
p2 = ((p2 ? p1 : p9) >= ((byte) (p9++)));
Node v622 = (((((Node) null)).fNode).fNode);
mix(((short) (Math.max(((short) (sshort--)), ((short) 64)))));
}
case 41:{
long v624 = ((long) (((long) (Math.max(((long) (p7 * p7)), p7))) >>> ((first).m24(((byte) 3), p0))));
}
break;case 42:{
p7 = ((long) (((long) (Long.numberOfLeadingZeros(((false) ? p7 : p7)))) % 1000));
int v626 = ((int) ((p0) >>> ((int) (-(((((Node) null)).fint = p8))))));
p4 = ((int) (((int) (Math.max(((int) (Math.min(((first).m35()), v626))), p0))) | ((int) (Math.min(p8, p0)))));
mix((p5));
}
case 43:{
(((Node) null)).fshort = ((new Node((10), (((Node) null)))).m29(((int) (Long.numberOfTrailingZeros((m36((second), (Double.NaN), p9))))), ((first).fdouble = (0.0)), ((long) (p6)), (1e300), ((short) Integer.MIN_VALUE), p4, (p2 ? p2 : p2), ((first).m41(p6, p2, p2, ((short) 255), (Long.MIN_VALUE), p0, p2, (1e300), p7, ((short) Integer.MIN_VALUE))), (p11), ((short) 1)));
p9 = ((byte) (((byte) (((byte) (p9 & ((byte) 7))) - p9)) + p1));
int v631 = ((int) (Math.abs(((((Node) null)).fint = p8))));
Node v632 = ((p7 != (4096L)) ? ((first)) : ((second)));
}
break;}
if (((p10 > p11) || (p4 > p0))){
p8 = ((((((Node) null)).m28(p7, p10, p7, p3, (-1), p2, (1f), p0, p6, (0.0))).fNode).m47((m9()), p2, p9, p7, p5, ((byte) 64), ((char) (((((Node) null)).fchar = ((char) 255)) * ((second).m48((0x80000000L), (0.0), ((char) Integer.MIN_VALUE), p8, p3, ((short) 255), p3, ((char) Integer.MIN_VALUE), p9, p0)))), ((long) (((long) (((long) (along[(3) % 9]++)) & p7)) >> p6)), (p2 ? ((char) 3) : ((char) 1)), (p11)));
int v635 = (((second)).fint);
}
else{
byte v636 = (p9);
}
if ((p2 = (m31((4096L))))){
aboolean[p6 % 9] = (p2 ^ p2);
byte v639 = (((((Node) null)).m28((Long.MIN_VALUE), p10, p7, (64), p5, p2, p10, (3), p3, (-7.25))).m32((first)));
}
else{
mix(((byte) (((sNode).m21(p7)) * ((byte) (((second).fbyte) | (p2 ? p1 : p1))))));
byte v641 = ((byte) (Long.numberOfLeadingZeros((p9))));
int v642 = (m11((0f)));
}
}
catch (RuntimeException v614) { mix(v614); }
}
catch (RuntimeException e) { mix(e); }
try{
mix((((Node) (Object) (new Node(p0, (((Node) null))))).m6((sshort), (first), ((first).m24(p1, (255))))));
}
catch (RuntimeException e) { mix(e); }
try{
(first).fbyte = p9;
synchronized (first){
try{
int v647 = ((int) ((p2 ? ((short) 3) : ((short) 255))));
mix((p2));
(second).fchar = ((char) 0);
mix(((first)));
}
catch (RuntimeException v646) { mix(v646); }
try{
(((Node) null)).fdouble = ((double) (Math.max(((double) (-((1e300)))), ((double) ((second).fdouble--)))));
mix((p9));
(first).fint = ((int) (((first).m39(p7, p6, ((short) -1), p11, p4, p3, ((short) 0), (5L), (Double.NaN), p1)) * ((int) (((second).m39((4096L), (7), ((short) 2), p11, p5, p3, ((short) 2), p7, (1.0), ((byte) 0))) * p3))));
byte v655 = ((byte) (Integer.numberOfLeadingZeros(((byte) ((first).fbyte--)))));
}
catch (RuntimeException v651) { mix(v651); }
synchronized (first){
adouble[p8 & 7] = ((double) (((first).fdouble) + ((double) (Math.min(((double) ((1e300) + (-0.0))), (1.0))))));
(((Node) null)).fchar = ((char) 3);
int v659 = ((int) ((p7)));
}
}
mix(((7) <= p3));
long v661 = ((((char) 3) != ((char) Integer.MIN_VALUE)) ? (p7) : ((long) (Math.min((p7 = p7), p7))));
}
catch (RuntimeException e) { mix(e); }
try{
try{
if (((new Node(p8, (first))).m1((first), ((int) (Math.abs((sint)))), ((first)), (true), p10, ((short) 64), p6, p0, p2, ((int) (((first).m45(p6)) + p6))))){
(first).fNode = ((first).fNode);
mix((m19(((second)), (Integer.MAX_VALUE))));
(((Node) null)).fshort = ((new Node(((int) (Math.max(p0, p5))), ((second).m28(p7, p10, p7, p4, (255), (true), p11, p0, (64), (0.0))))).fshort = ((sNode).fshort = ((((Node) null)).fshort)));
p9 = (p9);
}
else{
float v668 = ((float) (((float) (p11 - (1f))) - ((float) (p10 + p10))));
sint = (aint[(sint) & 7]);
long v670 = (((((Node) null)).fNode).m41(p4, p2, (p2 ^ p2), ((short) 1), (4096L), (m36((((Node) null)), (Double.NaN), p1)), p2, (Double.NaN), p7, ((short) 0)));
char v671 = (((Node) (Object) (((Node) null))).fchar);
}
for (int v672 = 0; v672 < 3; v672++){
int v673 = ((int) (Integer.numberOfTrailingZeros((p2 ? (Integer.MIN_VALUE) : p3))));
int v674 = ((p2 ? (second) : (((Node) null))).fint);
(first).flong = ((long) ((((((Node) null))).flong = (p7)) | ((long) ((p7) + ((((Node) null)).m37(((short) 2), p7))))));
}
mix(((p2 = (p2)) ? ((long) ((m9()))) : (m19(((first)), ((int) (Long.reverseBytes(((int) (-(p4))))))))));
(((Node) null)).fNode = (new Node(((int) ((m34(((short) Integer.MIN_VALUE), p8)) * (3))), (new Node(p6, (((Node) null))))));
}
catch (RuntimeException v662) { mix(v662); }
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
mix(p5);
mix(p6);
mix(p7);
mix(p8);
mix(p9);
mix(p10);
mix(p11);
return p7;
}
 char m678(long p0, long p1, int p2, int p3, byte p4) {
try{
Node v679 = ((m31(p1)) ? (sNode = (second)) : ((((Node) null))));
mix(((short) 0));
if ((aboolean[(p2) & 7])){
switch (((int) ((p3 = p3) | ((int) (Long.numberOfLeadingZeros((this.m47((1e300), (true), p4, p0, p2, p4, ((char) 7), p0, ((char) Integer.MIN_VALUE), (Float.NaN)))))))) % 6) {
case -2:{
p3 = (this.fint = ((int) (-(((int) (p3 % (p2 | 1)))))));
mix((v679));
int v685 = (sint);
}
case -1:{
p1 = ((long) (p0 ^ p1));
float v687 = ((3e20f));
mix((this.m10(((3e20f)), (true), ((char) 1))));
float v689 = ((3e20f));
}
break;case 0:{
p3 = ((int) (aint[p3 & 7]++));
}
case 1:{
sNode = (first);
}
break;case 2:{
long v692 = ((v679).m41(((int) (Math.multiplyHigh(p2, p2))), ((((Node) null)).fboolean), (true), ((short) 7), p1, p2, (true), (0.0), (1L), ((short) (Long.rotateRight(((short) (((short) (((short) Integer.MAX_VALUE) + ((short) 7))) + ((short) Integer.MIN_VALUE))), (7))))));
}
case 3:{
v679.fbyte = ((byte) 1);
p2 = ((int) ((this.m8(((short) 2))) >>> p2));
float v695 = (this.ffloat);
this.fNode = (this.m28((1L), (0f), p1, (p3), (2), (p3 >= p2), v695, p2, ((false) ? p3 : p2), (m9())));
}
break;}
for (int v697 = 0; v697 < 3; v697++){
sint = (p3);
}
synchronized (first){
p4 = ((byte) ((p4) | ((byte) ((this.m32(v679)) + p4))));
mix(((char) (Long.bitCount(((char) (Math.abs(((char) 3))))))));
mix((m9()));
long v703 = ((long) (((long) (Math.multiplyHigh((this.m13((3e20f), (Float.NaN))), p2))) | ((true) ? (0L) : (1L))));
}
synchronized (first){
p4 = p4;
p2 = p3;
this.flong = ((long) (((long) (Math.abs(p1))) - (p1)));
}
}
else{
for (int v708 = 0; v708 < 3; v708++){
mix((p4));
int v710 = ((int) (Math.abs((this.m17(((short) 1000003))))));
}
try{
this.fint = p2;
mix((sdouble = (-7.25)));
abyte[(64) & 7] = (this.m32(v679));
mix((this.m14((false), ((int) ((p3 = (0)) >>> (p2))), (0f), (-7.25), ((int) (-((1000003)))), ((char) ((v679.m33((3))) >> ((int) (Math.max(((int) ((p3 = p2) | (3))), p2))))), ((double) ((v679.fdouble) + ((double) ((-7.25) - (1e300))))), (p1), (first), p1)));
}
catch (RuntimeException v711) { mix(v711); }
mix(v679);
}
}
catch (RuntimeException e) { mix(e); }
try{
try{
(second).fdouble = (Double.NaN);
for (int v719 = 0; v719 < 3; v719++){
p3 = (p2);
int v721 = ((int) (Math.abs((this.m39(p0, p3, ((short) Integer.MAX_VALUE), (0f), p2, (0), ((short) -1), p0, (-0.0), p4)))));
long v722 = (slong = ((long) (this.flong--)));
}
for (int v723 = 0; v723 < 3; v723++){
mix(((byte) (p4 + p4)));
this.flong = ((this.m14(((first).fboolean), (255), (this.ffloat = (3e20f)), ((double) ((0.0) - (-0.0))), p2, (this.m33(p2)), (1e300), p1, (first), ((long) (((long) ((m22()) & p0)) | p0)))) ? ((long) (Long.numberOfLeadingZeros(((long) (((long) (p1)) >> p2))))) : ((long) (((long) ((0f))) ^ (m2(p3, (10))))));
}
mix((0.0));
}
catch (RuntimeException v717) { mix(v717); }
}
catch (RuntimeException e) { mix(e); }
try{
try{
for (int v728 = 0; v728 < 3; v728++){
afloat[p3 % 9] = ((float) (Math.max((-2.5f), (-2.5f))));
}
(second).fNode = (this.fNode = (first));
for (int v731 = 0; v731 < 3; v731++){
int v732 = (m11((0f)));
this.fchar = (this.m33(((int) (Integer.numberOfTrailingZeros(((int) (v732 * p3)))))));
mix(((char) (Math.multiplyHigh(((char) (((char) 0) >> (Integer.MAX_VALUE))), ((int) (p2 += p3))))));
(second).fshort = ((short) (((short) (-(((true) ? ((short) Integer.MIN_VALUE) : ((short) -1))))) & ((second).fshort)));
}
p2 = ((int) (p2 += (this.m15(((short) Integer.MIN_VALUE), (0f)))));
}
catch (RuntimeException v727) { mix(v727); }
this.fchar = (schar = ((char) 1));
for (int v738 = 0; v738 < 3; v738++){
for (int v739 = 0; v739 < 3; v739++){
(first).fchar = ((char) (((char) ((first).fchar++)) >> ((true) ? (Integer.MIN_VALUE) : (0))));
mix((p2 = ((int) ((p2 = p3) + ((int) (-((aint[p2 & 7]))))))));
}
if ((((first).m14((false), p2, (-2.5f), (1e300), (Integer.MIN_VALUE), ((char) Integer.MIN_VALUE), (Double.NaN), p1, (((Node) null)), p0)) && ((7) > (0)))){
int v743 = ((int) ((p3) | ((int) (((int) (Math.max(((int) (p3++)), p3))) ^ p3))));
Node v744 = (((true) && (false)) ? (this.m28(p1, (Float.NaN), p0, v743, p2, (true), (0f), p3, v743, (0.0))) : (this.m25()));
int v745 = ((int) (Math.min(((int) (Long.rotateRight(((int) (((int) (((int) (Math.max((7), (0)))) - p2)) - p3)), v743))), ((int) (Long.rotateRight(((int) (p2 * p2)), p3))))));
}
else{
along[p2 & 7] = (along[((int) (-((7)))) & 7]);
p3 = ((int) ((0) & (255)));
p0 = ((long) (Math.abs((((false) ? (true) : (true)) ? ((long) (p1 >>> p3)) : (this.m10((Float.NaN), (true), ((char) 7)))))));
}
this.flong = ((long) (Long.rotateLeft(((long) (p1 & (0x123456789abL))), (m36((first), (1.0), ((byte) Integer.MAX_VALUE))))));
}
}
catch (RuntimeException e) { mix(e); }
try{
if (((new Node(p3, (first))).fboolean)){
mix(((byte) (((byte) (Long.rotateRight(((byte) 3), (255)))) % ((byte) (-((p4)))))));
(first).fNode = ((p3 != (2)) ? (this.fNode) : (this.m26((0.0))));
try{
p1 = p0;
mix(((this.m37(((short) ((-7.25))), (0L))) == ((long) (p1++))));
p0 = (4096L);
this.flong = ((long) (p1--));
}
catch (RuntimeException v753) { mix(v753); }
p2 = p2;
}
else{
slong = p0;
for (int v760 = 0; v760 < 3; v760++){
mix(((((first)).fboolean) ? ((char) (achar[((int) (((second).fint = p2) >>> ((int) ((this.m15(((short) 3), (1f))) * (0))))) & 7]--)) : (this.fchar)));
this.fboolean = ((first) instanceof Runnable);
}
Node v763 = ((p4 == p4) ? ((first).fNode) : ((first)));
}
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
return ((char) 3);
}
 int m764(int p0, short p1) {
try{
mix((-1));
for (int v766 = 0; v766 < 3; v766++){
try{
Node v768 = ((first));
char v769 = (this.fchar);
this.fint = (this.m35());
int v771 = (p0);
}
catch (RuntimeException v767) { mix(v767); }
synchronized (first){
this.fboolean = (false);
}
}
}
catch (RuntimeException e) { mix(e); }
try{
for (int v774 = 0; v774 < 3; v774++){
p1 = (this.m29((aint[p0 % 9] = p0), ((double) (((double) ((0.0) * (1.0))) + (Double.NaN))), ((long) (along[(255) & 7] += (m19((first), (Integer.MAX_VALUE))))), ((double) (((double) ((Double.NaN) / (Double.NaN))) + (0.0))), ((((Node) null)).m29(p0, (1e300), (Long.MIN_VALUE), (1e300), p1, (1000003), (true), (0x123456789abL), (Float.NaN), p1)), p0, (this.m1((second), p0, (((Node) null)), (false), (Float.NaN), p1, p0, p0, (true), p0)), (0L), (Float.NaN), (this.m29((p0), ((double) (((double) (Math.min((m9()), (-0.0)))) * (-7.25))), (-1L), (1.0), p1, (this.m8(p1)), (true), ((long) (-(((true) ? (0L) : (5L))))), (1f), ((short) (((short) Integer.MAX_VALUE) | ((short) Integer.MAX_VALUE)))))));
if (((new Node(p0, (first))) instanceof Late)){
mix(((this.fNode).fNode = (this.fNode = ((((Node) null))))));
schar = ((char) Integer.MAX_VALUE);
aint[(Integer.MIN_VALUE) & 7] = ((int) (Long.numberOfTrailingZeros((sint))));
}
else{
long v780 = (((first)).flong = ((long) (Math.abs((0x80000000L)))));
mix(((long) (Long.reverseBytes(((long) (v780))))));
aint[(3) & 7] = ((int) (((int) (-((p0)))) >>> ((int) (((int) (p0 >>> (-1))) << ((int) ((p0) + (0)))))));
float v783 = (this.ffloat = ((1f)));
}
p0 = ((this.m28((this.m41(p0, (true), (true), p1, (1L), p0, (true), (-0.0), (0x80000000L), ((short) 3))), ((float) (((float) (((false) ? (Float.NaN) : (-2.5f)) + (0f))) * (-0f))), ((first).m37(((short) Integer.MAX_VALUE), (0x80000000L))), (this.m43()), (0), (false), (1f), p0, p0, (-0.0))).fint = ((int) ((p0 = (1000003)) & ((false) ? p0 : p0))));
}
synchronized (first){
try{
p0 = p0;
byte v788 = (((first)).m21(((long) ((0x80000000L) | (4096L)))));
}
catch (RuntimeException v786) { mix(v786); }
for (int v789 = 0; v789 < 3; v789++){
this.fdouble = (m9());
this.fNode = ((Node) (Object) (this.m25()));
}
}
synchronized (first){
try{
this.fchar = ((char) (Integer.numberOfLeadingZeros(((char) 7))));
(first).fNode = ((second).fNode);
this.fNode = ((((Node) null)));
}
catch (RuntimeException v793) { mix(v793); }
aint[p0 & 7] = (p0);
}
}
catch (RuntimeException e) { mix(e); }
try{
for (int v798 = 0; v798 < 3; v798++){
for (int v799 = 0; v799 < 3; v799++){
this.fdouble = (m9());
char v801 = ((char) (Integer.reverseBytes((schar = ((char) Integer.MIN_VALUE)))));
this.fchar = (this.m33(((int) (Math.max(((first).m47((0.0), (true), ((byte) 0), (-1L), p0, ((byte) 7), v801, (5L), ((char) 0), (Float.NaN))), (Integer.MAX_VALUE))))));
}
this.fboolean = (m31(((long) (((long) ((0L) | (Long.MIN_VALUE))) & (1L)))));
}
}
catch (RuntimeException e) { mix(e); }
try{
if (((this.fNode).m0(((int) ((1) % (p0 | 1))), (5L), ((double) ((-0.0) - (1.0)))))){
this.ffloat = ((float) (Math.rint((sfloat))));
switch (((int) ((m38(p0)) * (m34(p1, p0)))) % 6) {
case -1:{
(first).flong = (((new Node((Integer.MAX_VALUE), (second))).fboolean) ? ((long) (((long) (Math.max((1L), (0L)))) & (along[p0 & 7] = (-1L)))) : (m19((new Node((Integer.MIN_VALUE), (first))), p0)));
Node v808 = ((Node) (Object) ((first).m25()));
boolean v809 = ((v808.ffloat) == ((true) ? (-2.5f) : (Float.NaN)));
this.flong = ((long) (Math.multiplyHigh((this.flong = (v808.m37(p1, (4096L)))), (this.m6(p1, (((Node) null)), p0)))));
}
case 0:{
int v811 = ((int) (-(((int) (p0++)))));
mix(((int) (((int) (Math.abs(((second).m8(p1))))) >>> (((Double.NaN) >= (1e300)) ? ((int) (v811 * p0)) : (m36((first), (1e300), ((byte) -1)))))));
mix(((char) (Math.min(((char) (((char) Integer.MAX_VALUE) + ((char) 64))), (this.m46())))));
(first).fchar = ((char) 3);
}
case 40:{
mix(((long) (Long.rotateLeft(((true) ? (4096L) : (4096L)), ((int) (Long.numberOfTrailingZeros((p0))))))));
(((Node) null)).flong = (this.flong);
mix((p0 > (3)));
}
break;case 41:{
mix(((float) (Math.floor(((float) (((Float.NaN))))))));
boolean v819 = (this.m1(((Node) (Object) (second)), (2), (second), (this.m0(p0, (-1L), (1.0))), ((float) ((Float.NaN) / (3e20f))), p1, ((false) ? p0 : p0), p0, (true), (7)));
}
case 81:{
mix((new Node((Integer.MAX_VALUE), (first))));
long v821 = (((Node) (Object) (first)).flong);
mix(((short) (p1 += ((short) (p1 + p1)))));
p0 = (((Node) (Object) ((first).fNode)).m43());
}
break;case 82:{
mix(((int) (((int) (((int) (((int) (((true) ? p0 : p0) * p0)) + p0)) % ((0) | 1))) - p0)));
ashort[(1) % 9] = (p1);
}
break;}
}
else{
char v826 = ((char) (Math.abs(((char) (((char) -1) & ((char) 7))))));
if ((sboolean)){
mix(((((Node) (Object) ((Node) (Object) (first))).fNode = (this.m28(((long) ((5L) & (4096L))), ((3e20f)), ((long) (this.flong += ((long) ((this.m20()) | (-1L))))), ((true) ? p0 : p0), (10), (true), ((first).ffloat = (Float.NaN)), (this.m6(p1, (second), p0)), p0, (-0.0)))).fdouble));
int v829 = (p0);
v826 = v826;
this.fchar = ((char) (v826++));
}
else{
mix(((int) (((int) (p1)) & ((int) ((((new Node(p0, (first))).fNode = ((true) ? (first) : (((Node) null)))).m33(((int) ((m30()) % -1)))))))));
}
try{
mix(((short) (((short) ((ashort[p0 & 7]) / (p1 | 1))) & ((short) (((short) (Math.min(p1, p1))) + (p1))))));
p0 = ((int) (Integer.bitCount(((int) ((-1) - (2))))));
char v836 = ((char) (Math.abs(((char) (Integer.reverseBytes(((char) (v826 >>> p0))))))));
mix((this.fint));
}
catch (RuntimeException v833) { mix(v833); }
synchronized (first){
this.ffloat = (1f);
mix(((int) ((10) + p0)));
}
}
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
return p0;
}
 boolean m841(boolean p0, long p1, float p2, short p3, char p4, int p5, int p6, double p7, float p8, int p9, int p10, int p11) {
try{
p1 = (this.m10(p2, p0, ((char) 255)));
}
catch (RuntimeException e) { mix(e); }
try{
switch ((((((Node) null))).fint) % 6) {
case -2:{
mix((p7 = (m9())));
p4 = ((char) ((p0 ? p4 : p4) - ((char) 255)));
p8 = (p2);
short v847 = ((short) (Math.max(((short) (-(((short) (p3 += p3))))), ((short) (p3 / -7)))));
}
case 0:{
int v848 = ((int) (((int) (Math.multiplyHigh(((int) (p6 += (64))), p9))) / -7));
}
case 1:{
Node v849 = ((Node) (Object) ((Node) (Object) (second)));
p5 = ((this.m44(p1, p9, p0)) ? (p10) : (this.m8(p3)));
}
break;case 2:{
p1 = p1;
short v852 = ((this.fNode).m29((0), ((double) ((p7) * p7)), p1, (m9()), ((short) 64), p11, (((byte) 0) <= ((byte) 0)), (p0 ? (0L) : p1), p2, ((short) 7)));
}
break;case 42:{
p0 = p0;
}
break;case 44:{
(second).flong = ((long) ((p0 ? p1 : p1) + ((long) (Math.max(p1, p1)))));
p1 = (this.m13(p2, (this.ffloat)));
}
}
}
catch (RuntimeException e) { mix(e); }
try{
try{
synchronized (first){
mix((p1));
p0 = (((first)) instanceof Runnable);
}
try{
along[p9 & 7] = (0L);
}
catch (RuntimeException v860) { mix(v860); }
}
catch (RuntimeException v856) { mix(v856); }
}
catch (RuntimeException e) { mix(e); }
try{
if ((((first)) == null)){
if ((p0)){
p9 = (this.m17((p3)));
aNode[p11 & 7] = ((first).fNode);
int v866 = (((((Node) null))).fint);
boolean v867 = ((p0) ^ (p0 = p0));
}
else{
aNode[p6 & 7] = ((first));
Node v869 = ((second));
}
mix(((int) (((int) (((int) ((aint[p11 % 9]) & (1))) * p5)) - ((int) (Long.numberOfLeadingZeros((m34(p3, p5))))))));
}
else{
if (((p0) || ((0x123456789abL) >= p1))){
mix(((long) (((((m38(p5)) >= ((int) ((this.m6(p3, (((Node) null)), p11)) | p5))) ? ((second)) : (this.m28((this.flong = p1), p8, p1, p6, p9, (sboolean), p2, ((int) (p6 & (Integer.MIN_VALUE))), (p9), ((double) (this.fdouble += ((double) (p7 - p7))))))).flong = (((this.m0(p9, (0L), p7)) ? ((((Node) null)).fboolean = (true)) : (p0 ? p0 : (true))) ? ((long) ((p1 = (5L)) % 3)) : (this.m41((m30()), p0, ((first).fboolean = p0), ((short) 1000003), ((long) (Math.max(p1, p1))), (-1), p0, p7, p1, ((short) 1000003))))) << (p5))));
int v873 = ((int) (Long.rotateRight((m38(p11)), ((int) (Math.abs(p11))))));
boolean v874 = ((new Node(p9, (((Node) null)))).m44(((long) (Math.max(p1, p1))), ((int) (-(((int) ((sint) << v873))))), p0));
}
else{
p2 = ((float) ((-7.25)));
p1 = (m19(((first)), ((int) ((p6 = p10) | p11))));
mix(((double) ((adouble[(m38((2))) & 7]) * (m9()))));
p4 = ((char) (((char) 0) >> (Integer.MIN_VALUE)));
}
}
synchronized (first){
short v880 = ((short) (sshort--));
try{
int v882 = ((int) ((this.m47(p7, p0, ((byte) 1000003), p1, p10, ((byte) 255), p4, p1, p4, p8)) % 8));
char v883 = ((char) (((char) (Long.numberOfTrailingZeros(((char) (p4 * ((char) 3)))))) >> (this.m15(((short) 7), p2))));
mix((this.m26(p7)));
p1 = (this.m41(p9, ((this.fboolean) ? ((Long.MIN_VALUE) < (Long.MIN_VALUE)) : (sboolean)), (false), v880, (this.m41(p11, p0, (false), p3, p1, (Integer.MIN_VALUE), p0, p7, (4096L), p3)), (aint[(0) & 7] = p10), p0, (p7), ((long) (p1 / 3)), ((short) (Math.abs(((short) (p1)))))));
}
catch (RuntimeException v881) { mix(v881); }
if ((m31(p1))){
this.fNode = ((((second).m25()).m26(p7)).m25());
p1 = (this.flong);
}
else{
mix((this.flong));
p1 = p1;
}
}
for (int v891 = 0; v891 < 3; v891++){
try{
p3 = (p3 = ((short) ((ashort[(10) % 9] = p3) & p3)));
this.fint = (this.fint);
}
catch (RuntimeException v892) { mix(v892); }
(first).fbyte = ((byte) (((byte) (Math.abs(((byte) Integer.MAX_VALUE)))) | ((byte) (Long.rotateLeft(((byte) (Math.min((this.m32((((Node) null)))), ((byte) 255)))), ((first).fint))))));
synchronized (first){
mix(((float) (((float) (p8 / p8)))));
Node v898 = (this.m28(p1, ((float) (((float) (p2 + p8)) - p8)), (-1L), p10, p9, p0, p8, (p10), p6, (m9())));
p7 = ((double) (((double) (p7 + p7)) + ((double) (((double) (Math.rint((sdouble = (0.0))))) / p7))));
this.fshort = (((Node) (Object) v898).m29((p11 = p11), p7, (5L), (m9()), ((short) 64), p9, (false), ((long) (Long.numberOfLeadingZeros(p1))), ((float) (((float) (p2++)) - p2)), p3));
}
}
try{
int v902 = ((int) (Math.max(((int) (p11 % -1)), ((int) (p11 ^ p11)))));
}
catch (RuntimeException v901) { mix(v901); }
}
catch (RuntimeException e) { mix(e); }
mix(p0);
mix(p1);
mix(p2);
mix(p3);
mix(p4);
mix(p5);
mix(p6);
mix(p7);
mix(p8);
mix(p9);
mix(p10);
mix(p11);
return p0;
}
static class Late extends Node implements Runnable { public void run() {}
boolean m1(Node p0, int p1, Node p2, boolean p3, float p4, short p5, int p6, int p7, boolean p8, int p9) { return p3; }
long m20() { return (1L); }
byte m32(Node p0) { return ((byte) Integer.MAX_VALUE); }
int m39(long p0, int p1, short p2, float p3, int p4, int p5, short p6, long p7, double p8, byte p9) { return p1; }
int m43() { return (Integer.MIN_VALUE); }
}
static void all(int turn) {
try { mix(m49((false), (-0f), ((byte) 7), turn, (-0f), sum, sum, sum, turn, turn, ((short) 0), turn)); } catch (RuntimeException e) { mix(e); }
try { mix(second.m93((first), ((char) 0))); } catch (RuntimeException e) { mix(e); }
try { mix(second.m145(((short) 255), (0f))); } catch (RuntimeException e) { mix(e); }
try { mix(m164(sum, ((char) 1000003))); } catch (RuntimeException e) { mix(e); }
try { mix(m235((255), turn, ((byte) 3), turn, ((short) 2))); } catch (RuntimeException e) { mix(e); }
try { mix((((Node) null)).m322(((short) -1), turn, (true), ((byte) Integer.MAX_VALUE), turn, second, ((byte) 255), turn, sum, (1e300), (Integer.MAX_VALUE), turn)); } catch (RuntimeException e) { mix(e); }
try { mix((first).m384(turn, turn, ((short) 7), sum, (0f), (false), ((short) 1000003), turn, turn, second, turn, sum)); } catch (RuntimeException e) { mix(e); }
try { mix((second).m495(second, second)); } catch (RuntimeException e) { mix(e); }
try { mix(m589(turn, ((byte) 64), (false), turn, (0), (0), turn, sum, turn, ((byte) 64), (-0f), (0f))); } catch (RuntimeException e) { mix(e); }
try { mix(second.m678(sum, sum, turn, turn, ((byte) 255))); } catch (RuntimeException e) { mix(e); }
try { mix(second.m764(turn, ((short) Integer.MAX_VALUE))); } catch (RuntimeException e) { mix(e); }
try { mix(second.m841((false), sum, (-0f), ((short) 3), ((char) -1), turn, turn, (1e300), (1f), turn, turn, (64))); } catch (RuntimeException e) { mix(e); }
}
public Long call() throws Exception {
    for (int turn = 0; turn < 120; turn++) {
        if (turn == 80) second = (Node) Class.forName("Node$Late").getDeclaredConstructor().newInstance();
        all(turn);
    }
    return sum;
}}
