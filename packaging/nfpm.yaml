name: lungo
arch: amd64
version: ${VERSION}
section: java
maintainer: Lungo
description: |
  Java virtual machine that starts sooner and uses less memory
  Lungo takes the command line of java, and runs the class library of an
  installed JDK 17, 21 or 25. lungoctl diagnoses running VMs and heap dumps,
  and makes a JAVA_HOME whose programs run on Lungo.
depends:
  - libc6
  - openjdk-17-jre-headless | openjdk-21-jre-headless | openjdk-25-jre-headless | java17-runtime-headless
suggests:
  - openjdk-17-jdk-headless | openjdk-21-jdk-headless | openjdk-25-jdk-headless
contents:
  - src: build/dist/tree
    dst: /usr
    type: tree
