package sift

import (
	"strings"
	"sync"
)

// A cue is a set of things that wording can signal.
type cue uint32

// Do not reorder these: each cue before verb has a place in the fitted weights.
const (
	standing   cue = 1 << iota // says outright that it holds from now on
	absolute                   // always, never
	habitual                   // a recurring occasion
	obligation                 // what ought to be
	liking                     // likes and dislikes
	convention                 // how things are done here
	we                         // speaks for a team
	negative                   // forbids
	contrast                   // one way over another
	reason                     // gives a reason
	quality                    // a value by which work is judged
	process                    // a way of working
	record                     // asks to write something down
	memory                     // where instructions are kept
	repeated                   // says that it was said before
	pointing                   // points at one particular thing
	oneOff                     // holds only this time
	symptom                    // reports what a program did
	approval                   // agrees
	hedge                      // is unsure
	objection                  // objects to what was done
	ourProject                 // names this project
	verb                       // can open an instruction
	filler                     // can precede an instruction
	empty                      // carries no subject
)

var phrases = [...]struct {
	cue  cue
	list string
}{
	{standing, "from now on,from here on,going forward,moving forward,in future,in the future,next time,as a rule,in general,general rule,whenever you,each time you,every time you,new rule,rule for this,rule of thumb,by convention,henceforth,for future,ever again,remember to,remember that,keep in mind"},
	{absolute, "always,never,ever,under no circumstances,at all times"},
	{habitual, "whenever,every time,each time,any time,anytime,when you,when youre,before you,after you,if you,when we,generally,usually,normally,typically,by default,everywhere,anywhere,wherever,where possible,when possible,unless,after each,after every,before every,before each,for every,as you go,only when,only if"},
	{obligation, "should,shouldnt,must,mustnt,ought,supposed to,have to,has to,make sure,ensure,be sure,not allowed,needs to be,need to be,dont forget"},
	{liking, "prefer,preferred,preferably,preference,id rather,would rather,i like,i dont like,i do not like,i hate,dislike,not a fan,i dont want,we dont want,i do not want,i want you to,i expect,i care,favor,favour,annoying"},
	{convention, "convention,conventions,idiomatic,best practice,best practices,practice,style,pattern,patterns,standard,standards,policy,guideline,guidelines,consistent,consistently,consistency,principle,we use,we dont,we do not,we never,we always,we only,this repo,this project,this codebase,the codebase,our codebase,like the other,like the rest,elsewhere,existing"},
	{ourProject, "in this repo,in this repository,in this project,in this codebase"},
	{we, "we,our,ours,us,weve"},
	{contrast, "instead,rather than,in favor of,in favour of"},
	{reason, "because,since,otherwise,so that,so we,that way,as it,or else"},
	{quality, "simple,simpler,concise,short,shorter,brief,terse,verbose,readable,readability,cleaner,clear,clearer,explicit,minimal,unnecessary,redundant,duplicate,duplication,reuse,hardcode,hardcoded,hard-coded,magic,hacky,brittle,noise,noisy,maintainable,descriptive,overkill,over-engineered,obvious,proper,properly"},
	{process, "commit,commits,committing,push,pushing,branch,branches,pr,prs,tests,tdd,lint,linter,comments,naming,names,docs,ask,asking,permission,approval,confirm,messages,answers,replies,dependencies,logging"},
	{record, "remember,memorize,memorise,make a note,note that,note to,write down,a rule,a note"},
	{memory, "claude.md,agents.md,gemini.md,cursorrules,contributing.md,your memory,to memory,your instructions,style guide"},
	{repeated, "i told you,i said,i already,i asked,you keep,you always,how many times,once again,as i mentioned,you forgot"},
	{pointing, "this,that,these,those,it,here,there,them,its,thats"},
	{oneOff, "for now,this time,right now,just this,this one,this once,yet,today,for the moment,in this case,temporarily,this pr,this branch,this task,this change,this session,for this,at the moment"},
	{symptom, "fails,failed,failing,crashes,crashed,broken,im getting,i got,i get,i see,im seeing,i ran,doesnt work,not working,happened,was,were,did,seems,bug"},
	{approval, "yes,yeah,yep,ok,okay,sure,thanks,great,perfect,lgtm,looks good,sounds good,go ahead,continue,proceed,do it,option"},
	{hedge, "maybe,perhaps,probably,might,wonder,wondering,not sure,i guess,what if,could we"},
	{objection, "thats not,that is not,this is not,this isnt,thats wrong,is wrong,is incorrect,thats incorrect,not what i,i meant,i didnt ask,i didnt say,i didnt mean,i didnt want,you didnt,you did not,you forgot,you missed,you broke,you removed,you deleted,you shouldnt,you should have,you should not,why did you,why are you,why would you,revert,undo,put it back,change it back,i told you,i said,you keep,still doesnt,still fails,still failing,still not,still broken,still wrong,i dont like,i dont want,we dont want,we dont need,no need"},
	{verb, "use,keep,write,run,put,add,make,ask,check,follow,name,return,wrap,log,commit,push,test,prefer,avoid,include,leave,treat,call,create,update,remove,delete,edit,modify,change,touch,import,throw,handle,show,tell,explain,answer,reply,respond,format,sort,store,read,start,open,merge,rebase,squash,amend,mock,hardcode,skip,document,mention,validate,verify,ensure,pass,set,define,declare,place,prefix,reuse,stick,give,be,do,install,build,deploy,print,swallow,ignore,disable,assume,guess,wait,pin,escape,indent,sign,force,force-push,rely,introduce,expose,export,lint,cite,apologize,summarize,say,send,catch,split,generate,work,fix,bump,look,try,match"},
	{filler, "no,nope,ok,okay,yes,yeah,and,but,also,so,oh,hey,btw,please,pls,just,actually,wait,again,then,well,hmm,ah,thanks,great,good,nice,sorry,important,note,now"},
	{empty, "a,an,the,to,of,in,on,at,by,for,from,with,as,or,if,is,are,be,been,am,do,does,i,you,your,my,me,we,our,us,lets,can,could,would,will,any,all,every,each,some,when,before,after,into,than,rather,instead,not,dont,never,always,ever,avoid,stop,should,shouldnt,must,mustnt,use,using,used,uses,prefer,make,sure,remember,told,said,already,keep,have,has,need,want,still,going,forward,without,only,youre,why,did,didnt,forgot,time,times,whenever"},
}

type phrase struct {
	rest []string
	cue  cue
}

type lexiconEntry struct {
	alone  cue
	longer []phrase
}

// lexicon indexes phrases by their first word.
var lexicon = sync.OnceValue(func() map[string]lexiconEntry {
	m := make(map[string]lexiconEntry, 512)
	for _, p := range phrases {
		for text := range strings.SplitSeq(p.list, ",") {
			first, rest, long := strings.Cut(text, " ")
			e := m[first]
			if long {
				e.longer = append(e.longer, phrase{strings.Fields(rest), p.cue})
			} else {
				e.alone |= p.cue
			}
			m[first] = e
		}
	}
	return m
})

func (c cue) has(some cue) bool { return c&some != 0 }

func (w word) is(some cue) bool { return lexicon()[w.text].alone.has(some) }

// cuesAt returns the cues of the phrases with which words begin.
func cuesAt(words []word) cue {
	e := lexicon()[words[0].text]
	c := e.alone
next:
	for _, p := range e.longer {
		if len(p.rest) >= len(words) {
			continue
		}
		for i, text := range p.rest {
			if words[i+1].text != text {
				continue next
			}
		}
		c |= p.cue
	}
	return c
}
